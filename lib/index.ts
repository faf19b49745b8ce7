/**
 * All that notebooks 01 to 10 use, and nothing from beyond the two papers.
 * @module ortholab/papers
 */
export * from "./core";
export * from "./engine";
export * from "./io";
export * from "./spelling";
export * from "./letters";
export * from "./words";
export * from "./experiments";
export * from "./plots";
