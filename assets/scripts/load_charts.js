// Loading Plotly holds the browser up, so it waits for a pause, and is dropped if she has left the page.
(script) => {
  const page = location.pathname;
  const pause = () => setTimeout(load, 800);
  const load = () => {
    if (location.pathname !== page) return;
    if (document.querySelector(":active")) pause();
    else import(script).catch(() => {});
  };
  pause();
}
