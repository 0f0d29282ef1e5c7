import { flat } from '../../../core/report/group';
import type { Runtime } from '../../../system/plugin/runtime';
import { costText, timeText } from '../wording';

/** A line for each thing done. A terminal also gets a last line, redrawn each second, with what is under way. */
export function openProgress({ interactive, err }: Runtime) {
  const [began, underWay] = [Date.now(), new Map<string, number>()];
  let tokens = 0;
  const total = (): string => costText({ tokens, ms: Date.now() - began });
  function draw(done = ''): void {
    const jobs = [...underWay].map(([label, since]) => `${label} ${timeText(Date.now() - since)}`);
    const live = jobs.length > 0 ? `${jobs.join(' | ')} (in all ${total()})` : '';
    // With wrapping off, a long line stays one row that can be erased.
    err(interactive ? `\r\x1b[2K${done}\x1b[?7l${live}\x1b[?7h` : done);
  }
  return {
    total,
    say: (line: string): void => draw(`${flat(line)}\n`),
    spend: (more: number): void => {
      tokens += more;
    },
    async during<Value>(label: string, work: () => Promise<Value>): Promise<Value> {
      underWay.set(flat(label), Date.now());
      const timer = setInterval(draw, 1000);
      draw();
      try {
        return await work();
      } finally {
        clearInterval(timer);
        underWay.delete(flat(label));
        draw();
      }
    },
  };
}
