// Figures as files. The report uses this too.
(() => {
  // WebGL traces would be pasted into an SVG as a bitmap.
  const vectors = ({ data, layout }) => ({ data: data.map((trace) => (trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace)), layout });

  function save(plot, format) {
    const size = { width: plot.clientWidth, height: plot.clientHeight, scale: format === "png" ? 4 : 1 };
    return Plotly.downloadImage(vectors(plot), { format, filename: "locuslens", ...size });
  }

  document.addEventListener("click", ({ target }) => {
    if (!target.dataset.image) return;
    const plot = (target.closest(".card") ?? document.getElementById("plot-card")).querySelector(".js-plotly-plot");
    save(plot, target.dataset.image);
  });

  window.locuslensFigures = { vectors, save };
})();
