// A table of text fields that moves like a spreadsheet. Row -1 and column -1 hold the names.

import { add, children, point, pointing, set } from "../web/dom.js";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

// Beyond this many cells, each is plain text until it is first entered: fields are slow to paint.
const MOST_FIELDS = 150;

const isDirty = (field) => field.value !== field.agreed;

// Cut short at the cell's edge, 4.584594e-06 would read as 4.58.
function brief(text) {
  const [, lead, power] = /^(-?\d\.\d\d)\d+(e[-+]?\d+)$/.exec(text) ?? [];
  return lead && `${lead}…${power.replace(/(?<=\D)0/, "")}`;
}

export default class {
  constructor(root, link) {
    Object.assign(this, { root, link });
    root.classList.add("text-grid");
    this.window = add(root, "div", { className: "window" });
    this.table = add(this.window, "table");
    this.refusal = add(root, "p", { className: "refusal", role: "alert" });
    const on = (type, handle) =>
      this.table.addEventListener(type, (event) => event.target.dataset.cell && handle(event.target, event));
    on("focusin", (field) => this.enter(field));
    on("focusout", (field) => (this.commit(field), point()));
    on("keydown", (field, event) => this.press(field, event));
    on("paste", (field, event) => this.paste(field, event));
    on("pointerover", (field) => this.point(field));
    // The first click takes the whole text, as in a spreadsheet; the second places the caret.
    on("mousedown", (field, event) => {
      if (field === document.activeElement) return;
      event.preventDefault();
      this.at(...field.place).focus();
    });
    this.table.onpointerleave = () => point();
    pointing.addEventListener("point", (this.onPoint = ({ detail }) => this.light(detail)));
  }

  close() {
    pointing.removeEventListener("point", this.onPoint);
  }

  update(data) {
    const { rows, columns, cells, totals, totalsBelow } = (this.data = data);
    set(this.table, { ariaLabel: data.alt });
    set(this.refusal, { textContent: data.heard.refusal });
    this.root.classList.toggle("wordy", Boolean(data.wordy));
    this.root.classList.toggle("dense", cells.length > 7);
    this.size();
    const first = rows ? -1 : 0;
    const width = columns.length - first + (totals && !totalsBelow ? 1 : 0);
    const height = 1 + cells.length + (totals && totalsBelow ? 1 : 0);
    children(this.table, height, (table) => add(table, "tr")).forEach((line, at) => {
      const make = (_, place) => add(line, at === 0 || place + first < 0 ? "th" : "td");
      children(line, width, make).forEach((cell, place) => this.fill(cell, at - 1, place + first));
    });
    if (!this.current?.isConnected) this.makeCurrent(this.typable()[0] && this.at(...this.typable()[0].place));
  }

  // Wide enough for the texts, but changed only with the table's shape, so that typing moves nothing.
  size() {
    const { rows, columns, cells } = this.data;
    if (columns.length === this.sized) return;
    this.sized = columns.length;
    const longest = (texts, least, most) => Math.min(texts.reduce((n, text) => Math.max(n, text.length), least), most);
    const sizes = { columns: columns.length, cell: longest([...columns, ...cells.flat()], 5, 9), name: longest(rows ?? [], 9, 15) };
    for (const [name, size] of Object.entries(sizes)) this.window.style.setProperty(`--${name}`, size);
  }

  fill(cell, row, column, isEntered = false) {
    const { rows, columns, cells, totals, faults, corner, shades, renamable } = this.data;
    const fault = faults[`${row} ${column}`] ?? "";
    if (row === cells.length || column === columns.length) {
      const at = row === cells.length ? column : row;
      return this.label(cell, at < 0 ? this.data.totalsName : totals[at], "total", fault);
    }
    if (row < 0 && column < 0) return this.label(cell, corner, "corner");
    const name = row < 0 ? columns[column] : rows?.[row];
    if (row < 0 || column < 0) {
      const [line, at] = row < 0 ? ["column", column] : ["row", row];
      set(cell, { scope: row < 0 ? "col" : "row" });
      if (!renamable.includes(line)) return this.label(cell, name, "name", fault);
      return this.field(cell, [row, column], name, `Name of ${line} ${at + 1}`, fault);
    }
    const said = `${name ?? `Row ${row + 1}`}, ${columns[column]}`;
    const text = cells[row][column];
    if (isEntered || cell.firstElementChild || cells.length * columns.length <= MOST_FIELDS) {
      this.field(cell, [row, column], text, said, fault);
    } else {
      this.label(cell, brief(text) ?? text, text === "0" ? "zero" : "", fault);
      cell.place = [row, column];
      set(cell.dataset, { cell: `${row} ${column}` });
    }
    const shade = shades?.[row][column] ?? 0;
    if (cell.shade !== shade) cell.style.setProperty("--shade", (cell.shade = shade));
  }

  label(cell, text, kind, fault = "") {
    if (cell.firstElementChild) cell.replaceChildren();
    if (kind && kind !== "zero") delete cell.dataset.cell;
    set(cell, { textContent: text, className: fault ? `${kind} faulty` : kind, title: fault || text });
  }

  field(cell, place, text, ariaLabel, fault) {
    if (!cell.firstElementChild) {
      cell.replaceChildren();
      delete cell.dataset.cell;
      const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: false, enterKeyHint: "next" };
      add(cell, "input", { ...plain, tabIndex: -1, size: 1, value: text, agreed: text }).dataset.cell = place.join(" ");
    }
    const field = Object.assign(cell.firstElementChild, { place });
    const placeholder = (Math.min(...place) >= 0 && this.data.placeholders[place[1]]) || "";
    set(cell, { className: fault ? "faulty" : text === "0" ? "zero" : "", title: fault });
    if (brief(text)) cell.dataset.brief = brief(text);
    else delete cell.dataset.brief;
    set(field, { ariaLabel, placeholder, ariaInvalid: fault ? "true" : null });
    // What is being typed, or is on its way to Python, is newer than this.
    if (this.link.isWaiting || isDirty(field) || field.value === text) return;
    field.value = field.agreed = text;
    if (field === document.activeElement) field.select();
  }

  typable() {
    return [...this.table.querySelectorAll("[data-cell]")];
  }

  find(row, column) {
    return this.table.querySelector(`[data-cell="${row} ${column}"]`);
  }

  // The field at this place, made now if the cell was plain text.
  at(row, column) {
    const found = this.find(row, column);
    if (found?.tagName !== "TD") return found;
    this.fill(found, row, column, true);
    return found.firstElementChild;
  }

  // The grid is one stop for Tab from outside.
  makeCurrent(field) {
    if (this.current) this.current.tabIndex = -1;
    this.current = field;
    if (field) field.tabIndex = 0;
  }

  enter(field) {
    this.makeCurrent(field);
    field.select();
    this.point(field);
  }

  commit(field) {
    if (!isDirty(field)) return;
    field.agreed = field.value;
    this.link.send({ place: field.place, text: field.value });
  }

  press(field, event) {
    const { key, shiftKey } = event;
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const leaving = this.escaped;
    if (key !== "Shift") this.escaped = key === "Escape";
    if (key === "Escape") return (field.value = field.agreed), field.select();
    if (key === "F2") return field.setSelectionRange(field.value.length, field.value.length);
    const next = this.neighbour(field, key, shiftKey);
    if (key === "Tab" ? leaving || !next : next === undefined) return;
    event.preventDefault();
    this.commit(field);
    (next ?? field).focus();
    (next ?? field).select();
  }

  // Where a key leads: null at an edge, and undefined if the key belongs to the text.
  neighbour(field, key, back) {
    const [row, column] = field.place;
    if (key === "Tab") {
      const fields = this.typable();
      const next = fields[fields.indexOf(field) + (back ? -1 : 1)];
      return next ? this.at(...next.place) : null;
    }
    if (key === "Enter") return back ? this.at(row - 1, column) : this.at(row + 1, column);
    if (!STEPS[key] || back) return undefined;
    const [down, across] = STEPS[key];
    const atEdge = across < 0 ? field.selectionStart === 0 : field.selectionEnd === field.value.length;
    return down || atEdge ? this.at(row + down, column + across) : undefined;
  }

  paste(field, event) {
    const block = event.clipboardData.getData("text/plain");
    // One line that takes the place of a whole entry may be a row or a matrix. Python decides.
    const isWhole = field.selectionEnd - field.selectionStart === field.value.length;
    const mayBeSeveral = isWhole && Math.min(...field.place) >= 0 && /[\s,;]/.test(block.trim());
    if (!mayBeSeveral && !/[\t\n]/.test(block.trim())) return;
    event.preventDefault();
    field.value = field.agreed;
    this.link.send({ place: field.place, block });
  }

  point({ place: [row, column] }) {
    const { rows, columns, arrows } = this.data;
    const ends = [rows?.[row], columns[column]].filter((name) => name !== undefined);
    if (arrows) point(...(arrows === "from columns" ? ends.reverse() : ends));
  }

  light({ from, to }) {
    const { rows, columns, arrows } = this.data;
    this.lit?.removeAttribute("data-lit");
    if (!arrows || from === null) return;
    const [row, column] = arrows === "from columns" && to !== null ? [to, from] : [from, to];
    this.lit = this.find(rows.indexOf(row), columns.indexOf(column));
    this.lit?.setAttribute("data-lit", "");
  }
}
