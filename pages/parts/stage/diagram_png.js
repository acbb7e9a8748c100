// Paints the diagram's SVG on a canvas and saves it, so that the server needs no browser.

const LONGEST_SIDE = 2400;

async function savePng(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const zoom = LONGEST_SIDE / Math.max(image.width, image.height);
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(image.width * zoom);
  canvas.height = Math.round(image.height * zoom);
  const context = canvas.getContext("2d");
  context.fillStyle = "#ffffff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  const link = document.createElement("a");
  link.download = "diagram.png";
  link.href = canvas.toDataURL("image/png");
  link.click();
}

export default function ({ data, parentElement }) {
  const button =
    parentElement.querySelector("button") ??
    parentElement.appendChild(document.createElement("button"));
  button.textContent = "Diagram as PNG";
  button.onclick = () => savePng(data.svg);
}
