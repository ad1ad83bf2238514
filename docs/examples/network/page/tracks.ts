// Each creature's last few positions with their times, for drawing it between two snapshots.
import type { EntityMap } from "bitflect";

import type { Creature, Point } from "./net.js";

export class Tracks {
  private readonly samples = new Map<number, { tick: number; position: Point }[]>();

  constructor(private readonly creatures: EntityMap<number, Creature, number>) {
    creatures.onAdded = (id) => this.samples.set(id, []);
    creatures.onRemoved = (id) => this.samples.delete(id);
  }

  /** Call it after each packet. A creature that had to wait for room in it has an earlier time than the packet. */
  note(): void {
    for (const [id, { position }] of this.creatures) {
      const samples = this.samples.get(id);
      const tick = this.creatures.timeOf(id);
      if (samples === undefined || tick === undefined || tick === samples.at(-1)?.tick) continue;
      if (samples.push({ tick, position }) > 8) samples.shift();
    }
  }

  at(id: number, tick: number): Point | undefined {
    const samples = this.samples.get(id) ?? [];
    const next = samples.findIndex((sample) => sample.tick > tick);
    const from = samples[next - 1], to = samples[next];
    if (from === undefined || to === undefined) return to?.position;
    const share = (tick - from.tick) / (to.tick - from.tick);
    const between = (a: number, b: number): number => a + share * (b - a);
    return { x: between(from.position.x, to.position.x), y: between(from.position.y, to.position.y) };
  }
}
