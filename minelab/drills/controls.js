// A quiz's buttons, or its field. What must not wait for the kernel happens here.

function render({ model, el }) {
  el.className = "minelab-quiz";
  el.tabIndex = -1;
  el.dataset.lmSuppressShortcuts = "true"; // or a digit would turn the notebook's cell into a heading

  const field = document.createElement("input");
  Object.assign(field, { placeholder: "Type a number, then Enter", inputMode: "numeric", autocomplete: "off" });
  field.setAttribute("aria-label", "Your answer");
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !field.value.trim()) return;
    model.send({ reply: field.value });
    field.value = ""; // at once, since the next answer may already be on its way
  });

  function button(reply, turn) {
    const made = document.createElement("button");
    made.className = "jupyter-button";
    made.textContent = reply;
    // The second half of a double click may land on a button that has only just appeared.
    made.addEventListener("click", (event) => event.detail < 2 && model.send({ reply, turn }));
    return made;
  }

  function show() {
    const { choices, turn } = model.get("offer");
    if (!choices.length && field.parentNode === el) return;
    const hadFocus = el.contains(document.activeElement);
    el.replaceChildren(...(choices.length ? choices.map((choice) => button(choice, turn)) : [field]));
    // Never an answer, which a second Enter would give.
    if (hadFocus) (choices.length > 1 ? el : el.firstChild).focus({ preventScroll: true });
  }

  model.on("change:offer", show);
  show();
  return () => model.off("change:offer", show);
}

export default { render };
