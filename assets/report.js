// Draws the figures of a report.
for (const box of document.querySelectorAll("[data-figure]")) {
  const { vectors, save } = window.locuslensFigures;
  const saves = ["svg", "png"].map((format) => ({ name: `Save as ${format.toUpperCase()}`, icon: Plotly.Icons[format === "svg" ? "disk" : "camera"], click: (plot) => save(plot, format) }));
  const { data, layout } = vectors(JSON.parse(box.dataset.figure));
  const config = { displaylogo: false, showTips: false, modeBarButtons: [["zoom2d", "pan2d", "resetScale2d", ...saves]] };
  Plotly.newPlot(box, data, { height: box.parentElement.clientHeight || 300, ...layout, width: box.clientWidth }, config);
}
