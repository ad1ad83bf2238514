// Joins the server on 127.0.0.1, prints its pilot, and leaves.
using System;
using System.Net;
using System.Net.Sockets;
using Game.Net;

using var socket = new UdpClient(new IPEndPoint(IPAddress.Loopback, 0));
var server = new IPEndPoint(IPAddress.Loopback, int.Parse(args[0]));
socket.Client.ReceiveTimeout = 60_000;

var packet = new byte[1200];
int size = 0;
if (!MessageSet.TryWrite(packet, ref size, new Join { Name = "Ada" }, out var error)) throw new Exception($"{error}");
socket.Send(packet, size, server);

Pilot pilot = Pilot.Default;
if (!pilot.TryDecode(socket.Receive(ref server), out error)) throw new Exception($"{error}");
Console.WriteLine($"{pilot.Name} is at {pilot.X} with {pilot.Items["potion"]} potions");

size = 0;
MessageSet.TryWrite(packet, ref size, new Leave(), out _);
socket.Send(packet, size, server);
