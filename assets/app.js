// The URL is the only state. Controls, buttons and plots change it, and every change asks the server to redraw.
(() => {
  const setProps = (id, props) => window.dash_clientside.set_props(id, props);
  const triggered = () => window.dash_clientside.callback_context.triggered;
  const params = () => new URLSearchParams(location.search);
  const path = () => location.pathname.slice(new URL(document.baseURI).pathname.length);
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const control = (key) => document.getElementById(JSON.stringify({ control: key }));
  const page = () => (path() ? "page" : "explorer");
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (params().get("theme") ?? localStorage.theme ?? (systemDark.matches && "dark")) === "dark";

  const OF_VARIANTS = ["index", "given", "flip", "drop", "keep", "lead"];
  // What no longer applies once one of these has changed.
  const STALE = {
    locus: ["trait", "compare", "build", "zoom", "window", "find", "page", "truth", "priors", ...OF_VARIANTS],
    trait: ["page", ...OF_VARIANTS],
    window: ["zoom", "page"],
    find: ["page"],
  };
  // Other controls depend on these.
  const REOPENS = ["locus", "trait", "tab", "role", "column", "causal", "truth"];
  // These stay in place while the other controls are redrawn, so that typing is never interrupted.
  const BOXES = ["find", "where", "title", "q"];
  // A box reports its text this many milliseconds after the last key, at the latest.
  const TYPING = 450;
  let serial = 0;
  let polls = 0;
  let typedAt = 0;
  let toggles;
  let controlStates = {};

  function situation() {
    const room = document.getElementById("plot-card") ?? document.querySelector("[data-room]") ?? document.body;
    const top = document.querySelector("header").offsetHeight + (document.getElementById("summary")?.offsetHeight ?? 0);
    const height = Math.min(Math.max(innerHeight - top - 28, 420), 900);
    return { path: path(), query: location.search, width: room.clientWidth, height, dark: isDark(), serial };
  }

  function request(state) {
    serial += 1;
    if (state !== "filling") polls = 0;
    document.body.dataset.busy = state === "filling" ? state : "true";
    setProps("provider", { forceColorScheme: isDark() ? "dark" : "light" });
    setProps(`${page()}-request`, { data: situation() });
  }

  function open() {
    setProps(`${page()}-opened`, { data: situation() });
    for (const key of BOXES) {
      const box = control(key);
      if (box && Date.now() - typedAt > TYPING) setProps({ control: key }, { value: params().get(key) ?? "" });
    }
    request();
  }

  function change(changes, { fromControl = false } = {}) {
    const next = params();
    const changed = Object.keys(changes).filter((key) => (next.get(key) ?? "") !== String(changes[key] ?? ""));
    if (!changed.length) return;
    for (const key of changed) for (const stale of STALE[key] ?? []) next.delete(stale);
    for (const key of changed) {
      next.delete(key); // so that the latest choice comes last
      if (String(changes[key] ?? "")) next.set(key, changes[key]);
    }
    const query = next.toString().replace(/%2C/g, ",").replace(/%3A/g, ":");
    history.pushState(null, "", location.pathname + (query && `?${query}`));
    notify("");
    changed.some((key) => REOPENS.includes(key.split(".")[0]) || (!fromControl && control(key))) ? open() : request();
  }

  function notify(text) {
    document.getElementById("notice").textContent = text;
  }

  // Asks the server to do something, with the page's choices in the query. Throws what went wrong.
  async function post(name, body, more = {}, signal = null) {
    const query = new URLSearchParams([...params(), ...Object.entries(more)]);
    const response = await fetch(`do/${name}?${query}`, { method: "POST", body, signal });
    if (!response.ok) throw new Error(response.status === 400 ? await response.text() : `The server answered ${response.status}.`);
    return response.json();
  }

  function confirmed(question, verb) {
    const form = element("form", { method: "dialog" });
    form.append(element("p", { textContent: question }));
    form.append(element("button", { textContent: "Keep", className: "action" }));
    form.append(element("button", { textContent: `Yes, ${verb.toLowerCase()}`, value: "yes", className: "action primary" }));
    const dialog = document.body.appendChild(element("dialog"));
    dialog.append(form);
    dialog.showModal();
    return new Promise((answer) => (dialog.onclose = () => (answer(dialog.returnValue === "yes"), dialog.remove())));
  }

  async function act(source, typed = []) {
    const { post: name, fields, confirm: question } = source.dataset;
    if (question && !(await confirmed(question, source.textContent))) return;
    notify("");
    document.body.dataset.busy = "true";
    await new Promise((done) => setTimeout(done, Math.max(typedAt + TYPING - Date.now(), 0)));
    try {
      const { go } = await post(name, new URLSearchParams([...Object.entries(JSON.parse(fields)), ...typed]));
      if (go) return location.assign(go);
    } catch (error) {
      notify(error.message);
    }
    open();
  }

  function showControlStates() {
    for (const [id, props] of Object.entries(controlStates)) if (document.getElementById(id)) setProps(id, props);
  }

  document.addEventListener("click", ({ target }) => {
    const pressed = target.closest("[data-view]") ?? target.closest(".variants tbody tr")?.querySelector("[data-view]");
    if (pressed) {
      change(JSON.parse(pressed.dataset.view));
      document.getElementById(pressed.dataset.reveal)?.scrollIntoView({ behavior: "smooth" });
    } else if (target.closest("button[data-post]")) {
      act(target.closest("button[data-post]"));
    } else if (target.id === "notice") {
      notify("");
    } else if (target.id === "theme") {
      const theme = isDark() ? "light" : "dark";
      change({ theme });
      localStorage.theme = theme;
    } else if (target.id === "copy-link") {
      navigator.clipboard.writeText(location.href).then(() => {
        setProps("copy-link", { children: "Copied" });
        setTimeout(() => setProps("copy-link", { children: "Copy link" }), 1500);
      });
    }
  });

  document.addEventListener("input", () => (typedAt = Date.now()));
  document.addEventListener("submit", (event) => {
    if (!event.target.dataset.post) return;
    event.preventDefault();
    act(event.target, new FormData(event.target));
  });

  window.locuslens = { open, post, notify, element };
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
      const when = (selector, then) => (document.querySelector(selector) ? then() : setTimeout(when, 10, selector, then));
      when("header nav", () => {
        const section = path().split("/")[0].replace("sandbox", "learn").replace("build", "loci");
        document.querySelector(`nav [data-path="${CSS.escape(section)}"]`)?.setAttribute("aria-current", "page");
        setProps("provider", { forceColorScheme: isDark() ? "dark" : "light" });
        setProps("path", { data: path() });
        when("main", () => {
          open();
          const sought = document.getElementById(location.hash.slice(1));
          sought?.classList.add("sought");
          sought?.scrollIntoView();
        });
      });
    },
    answered() {
      for (const { value: answer } of triggered()) {
        if (!answer) continue;
        if (answer.failure) {
          notify(answer.failure);
          document.body.dataset.busy = "failed";
          continue;
        }
        controlStates = answer.controls ?? {};
        toggles = answer.toggles;
        showControlStates();
        if (answer.serial !== serial) continue;
        if (answer.go) return location.replace(answer.go);
        document.body.dataset.busy = answer.pending ? "filling" : "false";
        if (answer.pending) setTimeout(() => answer.serial === serial && request("filling"), Math.min(100 * ++polls, 800));
      }
    },
    controlChanged() {
      // New controls report themselves all at once, with the values that the URL already holds.
      if (triggered().length !== 1) return showControlStates();
      const [{ prop_id, value }] = triggered();
      change({ [JSON.parse(prop_id.replace(/\.value$/, "")).control]: value }, { fromControl: true });
    },
    plotClicked() {
      const text = triggered().length === 1 && triggered()[0].value?.points?.[0]?.text;
      if (!text) return;
      const name = text.replace(/&lt;/g, "<").replace(/&gt;/g, ">").replace(/&amp;/g, "&");
      const [key, held] = toggles ?? [];
      const toggled = () => (held.includes(name) ? held.filter((other) => other !== name) : [...held, name]);
      change(key ? { [key]: toggled().join() || "none" } : { index: name });
      // Dash ignores a click that repeats the last one.
      setProps(window.dash_clientside.callback_context.triggered_id, { clickData: null });
    },
    plotZoomed() {
      if (triggered().length !== 1 || window.dash_clientside.callback_context.triggered_id?.plot !== "main") return;
      const event = triggered()[0].value;
      if (event?.["xaxis.autorange"]) params().has("zoom") ? change({ zoom: null }) : request();
      const range = [event?.["xaxis.range[0]"], event?.["xaxis.range[1]"]];
      if (range.every(Number.isFinite)) change({ zoom: [Math.floor(range[0]), Math.ceil(range[1])] });
    },
  };
})();
