// Pages are built from elements and text nodes, never from markup, so a name can only ever be text.

const SVG = "http://www.w3.org/2000/svg";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element[name] = value;
    else if (name === "style") element.style.cssText = value ?? "";
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...shown(children));
  return element;
}

const shown = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function maker(create) {
  return (selector, attributes, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const all = [...classes, attributes?.class].filter(Boolean).join(" ");
    return fill(create(tag || "div"), { ...attributes, class: all || null }, children);
  };
}

/** h("p.note", {id: "a"}, "text", child, [more]). Children that are false or null are left out. */
export const h = maker((tag) => document.createElement(tag));
export const svg = maker((tag) => document.createElementNS(SVG, tag));

const HANDLERS = ["onclick", "onchange", "oninput", "onsubmit", "onkeydown", "onpointerdown", "onerror", "onload"];

/** Make `parent` show `children`, keeping the elements that are already right, and with them focus and typing. */
export function show(parent, ...children) {
  const wanted = shown(children).map((child) => (child instanceof Node ? child : new Text(child)));
  const keys = new Set(wanted.map(keyOf));
  for (const old of [...parent.childNodes]) if (keyOf(old) && !keys.has(keyOf(old))) old.remove();
  wanted.forEach((child, index) => {
    const old = parent.childNodes[index];
    if (old && old.nodeName === child.nodeName && keyOf(old) === keyOf(child)) update(old, child);
    else parent.insertBefore(child, old ?? null);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

const keyOf = (node) => node.dataset?.key;

function update(old, fresh) {
  if (old instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  for (const name of old.getAttributeNames()) {
    // Whether a <details> is open is the reader's business.
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  if (old instanceof HTMLInputElement && old !== document.activeElement) old.value = fresh.value;
  for (const name of HANDLERS) old[name] = fresh[name];
  show(old, ...fresh.childNodes);
}
