// A slider that tells Python nothing. It follows drawing.js.

export default component((root) => {
  const view = drawing(root);
  let drawn;

  return ({ data: { lookup, opening } }) => {
    // A rerun with the same table must leave the thumb alone.
    if (JSON.stringify(lookup) === drawn) return;
    drawn = JSON.stringify(lookup);
    view.draw(lookup);
    view.show(lookup.rows, opening);
    for (const slider of view.sliders) slider.oninput = () => view.show(lookup.rows, slider.valueAsNumber);
  };
});
