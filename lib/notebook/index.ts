/**
 * Figures, tables and notes for a cell.
 * @module ortholab/notebook
 */
export { checkAgreement } from "./plots/agreement";
export type { Displayable } from "./plots/bundle";
export { barChart, lineChart, scatterPlot, type ChartOptions } from "./plots/charts";
export type { Figure } from "./plots/figure";
export { heatmap, type HeatmapOptions } from "./plots/heatmap";
export type { PlotlySpec } from "./plots/layout";
export { note } from "./plots/note";
export { show } from "./plots/outlet";
export { panels, type PanelOptions } from "./plots/panels";
export type { Series } from "./plots/series";
export { table, type Table, type TableOptions } from "./plots/table";
