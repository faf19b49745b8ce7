/**
 * What every group shares. `ortholab` also gives all that the groups below it export.
 * @module ortholab
 */
export * from "./lib/core";
export * from "./lib/engine";
export * from "./entries/io";
export * from "./entries/spelling";
export * from "./entries/letters";
export * from "./entries/words";
export * from "./entries/notebook";
