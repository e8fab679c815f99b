// Mends to Streamlit's own controls.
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
  input() {
    window.justTyped = true;
  },
  click(event) {
    const link = event.target.closest("[data-testid=stSidebarNavLink], [data-testid=stTopNavLink], [data-testid=stPageLink-NavLink]");
    if (link && window.justTyped) {
      // A tap leaves the box and the page at once, and the second message would overtake the first.
      event.preventDefault();
      event.stopPropagation();
      setTimeout(() => link.click(), 200);
    } else if (link?.closest("[data-testid=stSidebar]") && innerWidth < 768) {
      // On a phone the menu would stay over the page that was chosen.
      document.querySelector("[data-testid=stSidebarCollapseButton] button").click();
    }
    window.justTyped = false;
  },
};
for (const [event, mend] of Object.entries(window.controlMends)) document.addEventListener(event, mend, true);

// The menu opens a page at its top, but a button that leads to one would keep the last page's scroll.
window.openAtTop ??= ({ from }) => {
  if (new URL(from.url).pathname !== location.pathname) document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
};
window.navigation?.addEventListener("currententrychange", window.openAtTop);
