// Serves the built page until Ctrl-C.

import { serve } from "./site.ts";

const { url } = await serve(process.env.PORT ? Number(process.env.PORT) : undefined);
console.log(`The playground is at ${url}`);
