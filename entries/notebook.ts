/**
 * Figures, tables and notes for a cell.
 * @module ortholab/notebook
 */
export * from "../lib/plots";
