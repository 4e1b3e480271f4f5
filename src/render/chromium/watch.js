// Runs before a page's own scripts. It gives the page's state as a text that stays the same while
// nothing happens, or nothing while the page is loading or has a timer that is soon due.
(() => {
  const longestTimer = 3000;
  let lastDue = 0;
  for (const name of ["setTimeout", "setInterval"]) {
    window[name] = new Proxy(window[name], {
      apply(set, self, parameters) {
        const delay = Number(parameters[1]) || 0;
        if (delay <= longestTimer) lastDue = Math.max(lastDue, performance.now() + delay);
        return Reflect.apply(set, window, parameters);
      },
    });
  }
  const stateOf = () => {
    if (document.readyState !== "complete" || performance.now() < lastDue) return "";
    let state = `${location.href} ${document.getElementsByTagName("*").length}`;
    for (let i = 0; i < window.length; ++i) {
      try {
        const ofFrame = window[i][Symbol.for("webkind")]();
        if (!ofFrame) return "";
        state += ofFrame;
      } catch {
        // A frame of another origin shows only through its requests.
      }
    }
    return state.slice(-1000);
  };
  Object.defineProperty(window, Symbol.for("webkind"), { value: stateOf });
})();
