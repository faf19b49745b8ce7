import { z } from "zod";
import { taskOptions } from "../../core/options";

/** What every reader takes. */
export const readerOptions = taskOptions.extend({ encoding: z.string().default("utf-8") });
