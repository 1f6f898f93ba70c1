// The URL is the only state. Controls, buttons and plots change it, and every change asks the server to redraw.
(() => {
  const setProps = (id, props) => window.dash_clientside.set_props(id, props);
  const triggered = () => window.dash_clientside.callback_context.triggered;
  const params = () => new URLSearchParams(location.search);
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (params().has("theme") ? params().get("theme") === "dark" : systemDark.matches);

  const OF_VARIANTS = ["index", "given", "flip", "drop", "keep"];
  // What no longer applies once one of these has changed.
  const STALE = {
    locus: ["trait", "compare", "build", "zoom", "window", "find", "page", "truth", "priors", ...OF_VARIANTS],
    trait: ["page", ...OF_VARIANTS],
    window: ["zoom", "page"],
    find: ["page"],
  };
  // The sidebar's menus depend on these.
  const REOPENS = ["locus", "trait"];
  let serial = 0;
  let controlStates = {};

  function request(state) {
    const card = document.getElementById("plot-card");
    const top = document.querySelector("header").offsetHeight + document.getElementById("summary").offsetHeight;
    document.body.dataset.busy = state === "filling" ? state : "true";
    setProps("provider", { forceColorScheme: isDark() ? "dark" : "light" });
    setProps("request", {
      data: {
        query: location.search,
        width: card.clientWidth,
        height: Math.min(Math.max(innerHeight - top - 28, 420), 900),
        dark: isDark(),
        serial: ++serial,
      },
    });
  }

  function open() {
    setProps("opened", { data: { query: location.search, serial } });
    setProps({ control: "find" }, { value: params().get("find") ?? "" });
    request();
  }

  function change(changes, { fromControl = false } = {}) {
    const next = params();
    const changed = Object.keys(changes).filter((key) => (next.get(key) ?? "") !== String(changes[key] ?? ""));
    if (!changed.length) return;
    for (const key of changed) for (const stale of STALE[key] ?? []) next.delete(stale);
    for (const key of changed) {
      const value = String(changes[key] ?? "");
      value ? next.set(key, value) : next.delete(key);
    }
    const query = next.toString().replace(/%2C/g, ",").replace(/%3A/g, ":");
    history.pushState(null, "", query ? `?${query}` : location.pathname);
    const hasControl = (key) => document.getElementById(JSON.stringify({ control: key }));
    changed.some((key) => REOPENS.includes(key) || (!fromControl && hasControl(key))) ? open() : request();
  }

  function showControlStates() {
    for (const [id, props] of Object.entries(controlStates)) if (document.getElementById(id)) setProps(id, props);
  }

  document.addEventListener("click", ({ target }) => {
    const pressed = target.closest("[data-view]") ?? target.closest(".variants tbody tr")?.querySelector("[data-view]");
    if (pressed) {
      change(JSON.parse(pressed.dataset.view));
      document.getElementById(pressed.dataset.reveal)?.scrollIntoView({ behavior: "smooth" });
    } else if (target.id === "theme") {
      change({ theme: isDark() ? "light" : "dark" });
    } else if (target.id === "copy-link") {
      navigator.clipboard.writeText(location.href).then(() => {
        setProps("copy-link", { children: "Copied" });
        setTimeout(() => setProps("copy-link", { children: "Copy link" }), 1500);
      });
    }
  });

  window.dash_clientside = window.dash_clientside ?? {};
  window.dash_clientside.locuslens = {
    start() {
      let resizing;
      addEventListener("resize", () => {
        clearTimeout(resizing);
        resizing = setTimeout(request, 200);
      });
      addEventListener("popstate", open);
      systemDark.addEventListener("change", request);
      const whenDrawn = () => (document.getElementById("plot-card") ? open() : requestAnimationFrame(whenDrawn));
      whenDrawn();
    },
    answered(answer) {
      controlStates = answer.controls;
      showControlStates();
      if (answer.serial !== serial) return;
      document.body.dataset.busy = answer.pending ? "filling" : "false";
      if (answer.pending) setTimeout(() => answer.serial === serial && request("filling"), 150);
    },
    controlChanged() {
      // A new sidebar reports all its controls at once, with the values that the URL already holds.
      if (triggered().length !== 1) return showControlStates();
      const [{ prop_id, value }] = triggered();
      change({ [JSON.parse(prop_id.replace(/\.value$/, "")).control]: value }, { fromControl: true });
    },
    plotClicked() {
      const text = triggered()[0]?.value?.points?.[0]?.text;
      if (text) change({ index: text.replace(/&lt;/g, "<").replace(/&gt;/g, ">").replace(/&amp;/g, "&") });
      // Dash ignores a click that repeats the last one.
      if (text) setProps(window.dash_clientside.callback_context.triggered_id, { clickData: null });
    },
    plotZoomed(event) {
      if (event?.["xaxis.autorange"]) params().has("zoom") ? change({ zoom: null }) : request();
      const range = [event?.["xaxis.range[0]"], event?.["xaxis.range[1]"]];
      if (range.every(Number.isFinite)) change({ zoom: [Math.floor(range[0]), Math.ceil(range[1])] });
    },
  };
})();
