// This script returns the page's own button for a new game, or null. It never returns a link to another page.
// "Restart" comes last, because some pages replay the same mines for it. "Reset" is left out, as it may clear the scores.
() => {
  const all = (root) => [...root.querySelectorAll("*")].flatMap((e) => [e, ...(e.shadowRoot ? all(e.shadowRoot) : [])]);
  const isWithinReach = (element) => {
    const { left, top, width, height } = element.getBoundingClientRect(), [x, y] = [left + width / 2, top + height / 2];
    if (!width || !height || height > 120 || element.closest("a[href]:not([href^='#'], [href^='javascript:'])")) return false;
    const onTop = element.getRootNode().elementFromPoint(x, y);
    return onTop ? element.contains(onTop) : element.checkVisibility({ visibilityProperty: true });
  };
  const label = (e) => (e.localName === "input" ? e.value : e.textContent).trim() || e.ariaLabel || e.title || e.alt || "";
  const says = (words) => (e) => words.test(label(e).replace(/[^a-z]+/gi, " ").trim());
  const isNamed = (name) => (e) => [e.id, ...e.classList].some((each) => name.test(each));
  const tests = [
    says(/^(start )?(a )?new game$/i),
    (e) => /^[🙂😀😃😊😎😵😫☹🙁]\ufe0f?$/u.test(label(e)) && e.matches("button, [role=button], [id]"),
    isNamed(/^(face|smiley|new[-_]?game)([-_]?(btn|button))?$/i),
    (e) => e.localName === "img" && /(^|[^a-z])(smiley|face)[^/a-z][^/]*$/i.test(e.src.slice(0, 500)) && e.width < 80,
    says(/^(play again|try again)$/i),
    says(/^restart( game)?$/i),
    isNamed(/^restart([-_]?(btn|button))?$/i),
  ];
  const elements = all(document.body).filter((e) => e.childElementCount < 4);
  for (const test of tests) {
    const button = elements.findLast((e) => test(e) && isWithinReach(e));
    if (button) return button;
  }
  return null;
}
