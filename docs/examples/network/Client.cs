// A client in C#, on a WebSocket. It walks in a square, and prints its world when the server hangs up.
using System;
using System.Linq;
using System.Net.WebSockets;
using Net;

using var socket = new ClientWebSocket();
await socket.ConnectAsync(new Uri($"ws://127.0.0.1:{args[0]}/"), default);

using var receiver = new WorldReceiver();
int appeared = 0, vanished = 0;
receiver.Creatures.Added += (id, creature) => appeared++;
receiver.Creatures.Removed += (id, creature) => vanished++;

var buffer = new byte[1200];
var commands = new Commands { Inputs = new Input[3] };
for (uint tick = 0; ; tick += 3)
{
    int size = 0;
    ValueWebSocketReceiveResult part;
    do
    {
        part = await socket.ReceiveAsync(buffer.AsMemory(size), default);
        size += part.Count;
    } while (!part.EndOfMessage);
    if (part.MessageType == WebSocketMessageType.Close) break;
    if (receiver.Read(buffer.AsSpan(0, size)) != WorldWire.Errc.None) throw new InvalidOperationException(receiver.LastError);

    // The server sends a snapshot for every third tick.
    uint side = tick / 45 % 4;
    Array.Fill(commands.Inputs, new Input { Right = (sbyte)(side == 1 ? -1 : side == 3 ? 1 : 0), Down = (sbyte)(side == 0 ? -1 : side == 2 ? 1 : 0) });
    commands.Tick = tick + 2;
    commands.Ack = receiver.Ack;
    if (commands.TryEncode(buffer, out size)) await socket.SendAsync(buffer.AsMemory(0, size), WebSocketMessageType.Binary, true, default);
}
await socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, null, default);

int digest = 0, player = 0;
foreach (var (id, creature) in receiver.Creatures.OrderBy(entry => entry.Key))
{
    if (creature.IsYours) player = creature.Player;
    foreach (int number in new[] { id, creature.Ammo, (int)(64 * creature.Position.X), (int)(64 * creature.Position.Y) })
        digest = unchecked(31 * digest + number);
}
Console.WriteLine($"{appeared} appeared, {vanished} vanished");
Console.WriteLine($"state of player {player}: {receiver.Creatures.Count} creatures, digest {unchecked((uint)digest)}");
