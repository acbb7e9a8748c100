// Presses the hidden download button with this key, once, as soon as Streamlit has drawn it.
const pressed = new Set();

export default function ({ data: key }) {
  if (pressed.has(key)) return;
  pressed.add(key);
  const press = (triesLeft) => {
    const button = document.querySelector(`.st-key-${key} button`);
    if (button) button.click();
    else if (triesLeft) setTimeout(press, 20, triesLeft - 1);
  };
  press(1000);
}
