// Runs before a page's own scripts. It gives the page's state as a text that stays the same while
// nothing happens, or nothing while the page is loading or has a timer that is soon due.
(() => {
  const longestTimer = 3000;
  const mostScrolls = 50;
  const wait = setTimeout.bind(window);
  let lastDue = 0;
  let isScrolling = false;
  for (const name of ["setTimeout", "setInterval"]) {
    window[name] = new Proxy(window[name], {
      apply(set, self, parameters) {
        const delay = Number(parameters[1]) || 0;
        if (delay <= longestTimer) lastDue = Math.max(lastDue, performance.now() + delay);
        return Reflect.apply(set, window, parameters);
      },
    });
  }

  // The serializer asks with an event of our own whether a script would send a form. A real submit
  // event would have the script send it.
  const listen = EventTarget.prototype.addEventListener;
  const cancel = (event) => event.preventDefault();
  const noteHandler = (target, type) => {
    if (type === "submit" || (type === "click" && target.type === "submit"))
      listen.call(target, "webkind-sender", cancel);
  };
  EventTarget.prototype.addEventListener = new Proxy(listen, {
    apply(add, self, parameters) {
      noteHandler(self ?? window, parameters[0]);
      return Reflect.apply(add, self ?? window, parameters);
    },
  });
  for (const type of ["submit", "click"]) {
    const { set } = Object.getOwnPropertyDescriptor(HTMLElement.prototype, `on${type}`);
    Object.defineProperty(HTMLElement.prototype, `on${type}`, {
      set(handler) {
        if (handler) noteHandler(this, type);
        set.call(this, handler);
      },
    });
  }

  // Some parts are drawn only once they come into view. Each is visited once, and the end of the
  // page last, so that an endless list grows by one step.
  const awaited = new Set();
  IntersectionObserver.prototype.observe = new Proxy(IntersectionObserver.prototype.observe, {
    apply(observe, self, parameters) {
      Reflect.apply(observe, self, parameters);
      if (!parameters[0].matches("a, img, picture, video")) awaited.add(parameters[0]);
    },
  });
  const nextFrame = () =>
    new Promise((done) => {
      requestAnimationFrame(() => requestAnimationFrame(done));
      wait(done, 500);
    });
  const isInView = (element) => {
    const box = element.getBoundingClientRect();
    return box.bottom >= 0 && box.top < innerHeight;
  };
  const visit = async (elements) => {
    let scrolls = 0;
    for (const element of elements) {
      if (isInView(element) || ++scrolls > mostScrolls) continue;
      element.scrollIntoView({ behavior: "instant" });
      await nextFrame();
    }
    scrollTo({ top: document.scrollingElement.scrollHeight, behavior: "instant" });
    await nextFrame();
  };
  const scroll = () => {
    const elements = [...awaited].filter((element) => !isInView(element));
    if (elements.length === 0 && !(document.scrollingElement?.scrollHeight > innerHeight)) return "";
    isScrolling = true;
    visit(elements).finally(() => (isScrolling = false));
    return "scrolling";
  };
  Object.defineProperty(window, Symbol.for("webkind scroll"), { value: scroll });

  const stateOf = () => {
    if (document.readyState !== "complete" || isScrolling || performance.now() < lastDue) return "";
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
