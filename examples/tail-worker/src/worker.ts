import { createTailWorker } from 'rollcall-client';

export default createTailWorker();
