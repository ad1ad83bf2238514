// Draws the creatures around the player's own.
import type { Creature } from "./net.js";

const pixelsAUnit = 18;
const cellUnits = 8;

export function draw(canvas: HTMLCanvasElement, creatures: Creature[]): void {
  const pen = canvas.getContext("2d");
  if (pen === null) return;
  const centre = creatures.find((creature) => creature.is_yours)?.position ?? { x: 0, y: 0 };
  pen.resetTransform();
  pen.fillStyle = "#1b2430";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.translate(canvas.width / 2 - pixelsAUnit * centre.x, canvas.height / 2 - pixelsAUnit * centre.y);

  pen.strokeStyle = "#2c3847";
  for (let y = -64; y < 64; y += cellUnits) {
    for (let x = -64; x < 64; x += cellUnits) {
      pen.strokeRect(pixelsAUnit * x, pixelsAUnit * y, pixelsAUnit * cellUnits, pixelsAUnit * cellUnits);
    }
  }

  pen.font = "13px system-ui, sans-serif";
  pen.textAlign = "center";
  for (const { position, player, is_yours } of creatures) {
    const x = pixelsAUnit * position.x, y = pixelsAUnit * position.y;
    pen.fillStyle = is_yours ? "#ffc857" : player !== 0 ? "#ff7a90" : "#6fc2a0";
    pen.beginPath();
    pen.arc(x, y, player !== 0 ? 10 : 5, 0, 2 * Math.PI);
    pen.fill();
    if (player !== 0) pen.fillText(is_yours ? "you" : `player ${player}`, x, y - 16);
  }
}
