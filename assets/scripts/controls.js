// Three mends to Streamlit's own controls.
window.controlMends ??= {
  // A select box drops what was typed when Tab leaves it. Here Tab takes the one option that matches.
  keydown({ key, target }) {
    if (key !== "Tab" || !target.matches(".stSelectbox input[aria-expanded=true]")) return;
    const options = [...document.querySelectorAll("[role=option]")];
    const typed = target.value.trim().toLowerCase();
    const matching = options.filter((option) => option.textContent.toLowerCase().startsWith(typed));
    const exact = matching.find((option) => option.textContent.toLowerCase() === typed);
    (exact ?? (typed && matching.length === 1 ? matching[0] : null))?.click();
  },
  // Leaving a box redraws the page, which can move a button away before it is released.
  pointerdown({ target, pointerId }) {
    if (document.activeElement.matches(".stTextInput input, .stNumberInput input"))
      target.closest(".stButton button")?.setPointerCapture(pointerId);
  },
  // On a phone the menu would stay over the page that was chosen.
  click({ target }) {
    if (innerWidth < 768 && target.closest("[data-testid=stSidebarNavLink]"))
      document.querySelector("[data-testid=stSidebarCollapseButton] button").click();
  },
};
for (const [event, mend] of Object.entries(window.controlMends)) document.addEventListener(event, mend, true);
