// Figures, tables and notes for a cell.
export { checkAgreement } from "./agreement";
export type { Displayable } from "./bundle";
export { barChart, lineChart, scatterPlot, type ChartOptions } from "./charts";
export type { Figure } from "./figure";
export { heatmap, type HeatmapOptions } from "./heatmap";
export type { PlotlySpec } from "./layout";
export { marked, type Mark, type Marked } from "./marked";
export { note } from "./note";
export { placeholder, show, type Placeholder } from "./outlet";
export { panels, type PanelOptions } from "./panels";
export type { Series } from "./series";
export { stripPlot, type Strip, type StripOptions } from "./strip";
export { table, type Table, type TableOptions } from "./table";
