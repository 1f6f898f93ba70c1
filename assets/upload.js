// Files go up a slice at a time, so that any size takes little memory, shows its progress and can be cancelled.
(() => {
  const SLICE = 8 * 2 ** 20;
  const { post, open, notify, element } = window.locuslens;
  let queue = Promise.resolve();

  function upload(file) {
    const stop = new AbortController();
    const bar = element("progress", { max: file.size || 1, value: 0, ariaLabel: file.name });
    const row = element("div", { className: "working" });
    row.append(element("span", { textContent: file.name }), bar);
    row.append(element("button", { textContent: "Cancel", className: "action", onclick: () => (stop.abort(), row.remove()) }));
    document.getElementById("uploads").append(row);

    queue = queue.then(async () => {
      try {
        for (let offset = 0; offset < file.size || !offset; offset += SLICE) {
          const slice = file.slice(offset, offset + SLICE, "application/octet-stream");
          await post("import/upload", slice, { name: file.name, size: file.size, offset }, stop.signal);
          bar.value = offset + SLICE;
        }
      } catch (error) {
        if (!stop.signal.aborted) notify(error instanceof TypeError ? `${file.name} could not be sent.` : error.message);
        else await post("import/abandon", new URLSearchParams({ name: file.name })).catch(() => {});
      }
      row.remove();
      open();
    });
  }

  document.addEventListener("click", ({ target }) => {
    if (!target.closest("#drop")) return;
    const chooser = element("input", { type: "file", multiple: true, onchange: () => [...chooser.files].forEach(upload) });
    chooser.click();
  });

  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      const zone = document.getElementById("drop");
      if (!zone || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") [...event.dataTransfer.files].forEach(upload);
    });
  }
})();
