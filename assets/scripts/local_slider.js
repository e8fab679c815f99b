// A slider that tells Python nothing. It follows drawing.js.

export default component((root) => {
  const view = drawing(root);
  let drawn;

  // The table comes as text, since Streamlit would load pandas to look inside anything else.
  return ({ data: { table } }) => {
    // A rerun with the same table must leave the thumb alone.
    if (table === drawn) return;
    const { lookup, opening } = JSON.parse((drawn = table));
    view.draw(lookup);
    view.show(lookup.rows, opening);
    for (const slider of view.sliders) slider.oninput = () => view.show(lookup.rows, slider.valueAsNumber);
  };
});
