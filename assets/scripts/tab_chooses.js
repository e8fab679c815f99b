// Streamlit's select box drops what was typed when Tab leaves it. Here Tab takes the one option that matches.
window.tabChooses ??= ({ key, target }) => {
  if (key !== "Tab" || !target.matches(".stSelectbox input[aria-expanded=true]")) return;
  const options = [...document.querySelectorAll("[role=option]")];
  const typed = target.value.trim().toLowerCase();
  const matching = options.filter((option) => option.textContent.toLowerCase().startsWith(typed));
  const exact = matching.find((option) => option.textContent.toLowerCase() === typed);
  (exact ?? (typed && matching.length === 1 ? matching[0] : null))?.click();
};
document.addEventListener("keydown", window.tabChooses, true);
