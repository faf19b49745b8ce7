// Starting the engine, and moving numbers between its types.
export { startEngine, type EngineName } from "./backend";
export { toFloatMatrix, toMatrix, toTensor, withVectors, type MatrixLike } from "./conversions";
