// Makes the page's elements. Text only ever goes in as text.

export function element(tag, name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  if (name) made.className = `minelab-${name}`;
  made.append(...children);
  return made;
}

export const button = (text, title = text) => element("button", "", { type: "button", title, ariaLabel: title }, text);
export const tick = () => element("input", "", { type: "checkbox" });
export const label = (...children) => element("label", "", {}, ...children);
export const row = (...children) => element("div", "row", {}, ...children);

// Rebuilding what has not changed would drop a selection, and have a screen reader say it again.
export function fill(parent, content, makeChildren) {
  const signature = JSON.stringify(content);
  if (parent.minelabSignature !== signature) parent.replaceChildren(...makeChildren());
  parent.minelabSignature = signature;
}
