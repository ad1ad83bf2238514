// Holds the generated C# to the cases that unity_cases.cpp has written.
using System;
using System.IO;
using System.Linq;
using Game.@internal;
using Unity.Netcode;
using UnityEngine;

namespace Game.@internal
{
    public partial struct Rich
    {
        private bool ShouldSendOdd() => Odd % 2 != 0;
    }

    // A program may have written this itself.
    public partial struct Cell : IEquatable<Cell>
    {
        public bool Equals(Cell other) => A == other.A;
    }
}

static class Checks
{
    struct Any : IReaderWriter { }

    static int failures;

    static void Expect(string got, string wanted, string what)
    {
        if (got != wanted && failures++ < 8) Console.WriteLine($"{what}:\n  got    {got}\n  wanted {wanted}");
    }

    static string Write<T>(T value) where T : INetworkSerializable
    {
        var stream = new MemoryStream();
        try
        {
            value.NetworkSerialize(new BufferSerializer<Any>(stream, false));
        }
        catch (InvalidDataException fault)
        {
            return fault.Message;
        }
        return string.Concat(stream.ToArray().Select(next => next.ToString("x2")));
    }

    // Null for a good packet.
    static string Read<T>(string hex, ref T value) where T : INetworkSerializable
    {
        var stream = new MemoryStream(
            Enumerable.Range(0, hex.Length / 2).Select(i => Convert.ToByte(hex.Substring(2 * i, 2), 16)).ToArray());
        try
        {
            value.NetworkSerialize(new BufferSerializer<Any>(stream, true));
        }
        catch (Exception fault) when (fault is InvalidDataException || fault is OverflowException ||
                                      fault is System.Text.DecoderFallbackException ||
                                      fault is System.Text.EncoderFallbackException)
        {
            return fault.Message;
        }
        return stream.Position == stream.Length ? null : "bytes are left over";
    }

    static float Float(string bits) => BitConverter.ToSingle(BitConverter.GetBytes(uint.Parse(bits)), 0);
    static Vector3 Vector(string[] f, int i) => new Vector3 { x = Float(f[i]), y = Float(f[i + 1]), z = Float(f[i + 2]) };

    static Request RequestFrom(string text)
    {
        string[] f = text.Split(',');
        return new Request
        {
            Id = int.Parse(f[0]), Position = Vector(f, 1), Direction = Vector(f, 4), Amount = Float(f[7]),
            ShouldQueue = f[8] == "1", ShouldClose = f[9] == "1", CancelMovement = f[10] == "1",
            Targets = f[11] == "1" ? f.Skip(12).Select(ulong.Parse).ToArray() : null,
        };
    }

    static string TextOf(Request r) => string.Join(",",
        new object[] { r.Id }
            .Concat(new[] { r.Position.x, r.Position.y, r.Position.z, r.Direction.x, r.Direction.y, r.Direction.z, r.Amount }
                .Select(next => (object)BitConverter.ToUInt32(BitConverter.GetBytes(next), 0)))
            .Concat(new[] { r.ShouldQueue, r.ShouldClose, r.CancelMovement, r.Targets != null }.Select(b => (object)(b ? 1 : 0)))
            .Concat((r.Targets ?? new ulong[0]).Cast<object>()));

    static Rich Sample()
    {
        Rich rich = Rich.Default;
        rich.Id = 70000;
        rich.Class = Class.Mage;
        rich.Health = 250;
        rich.Name = "Zo\u00eb\U0001F600";
        rich.Tag = "\u00e9";
        rich.Title = "\ud55c";
        rich.Scores = new long[] { -1, long.MinValue, 8 };
        rich.Alive = true;
        rich.Speed = 2;
        rich.Shield = 9;
        rich.Odd = 3;
        rich.Link = new Link { Next = new RichWire.Box<Link> { Value = new Link { Weight = 5 } } };
        return rich;
    }

    static long BytesOf(Action work)
    {
        work();
        long before = GC.GetAllocatedBytesForCurrentThread();
        work();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    static bool AreEqual<T>(T a, T b) where T : IEquatable<T> => a.Equals(b);
    static bool FitsNetworkList<T>(T value) where T : unmanaged, IEquatable<T> => value.Equals(value);

    static void CheckAllocations()
    {
        var stream = new MemoryStream(new byte[999]);
        void Send<T>(ref T value, bool reads) where T : INetworkSerializable
        {
            stream.Position = 0;
            value.NetworkSerialize(new BufferSerializer<Any>(stream, reads));
        }
        Rich rich = Sample(), got = default;
        Expect(BytesOf(() => Send(ref rich, false)).ToString(), "0", "bytes allocated by writing");
        object[] held = new object[8];
        long contents = BytesOf(() =>
        {
            (held[0], held[1], held[2]) = (new string('x', rich.Name.Length), new string('x', 1), new string('x', 1));
            (held[3], held[4], held[5], held[6]) = (new long[3], new Cell[2], new bool?[2], new RichWire.Box<Link>());
        });
        Expect(BytesOf(() => Send(ref got, true)).ToString(), contents.ToString(), "bytes allocated by reading");
    }

    static void CheckEquality()
    {
        Rich other = Sample();
        Expect($"{AreEqual(Sample(), other)} {Sample().Equals(other)}", "True True", "equal values");
        other.Scores[2]++;
        Expect($"{AreEqual(Sample(), other)} {Sample().Equals(other)}", "False False", "an array that differs");
        Expect($"{AreEqual(new Cell { B = 1 }, new Cell { B = 2 })}", "True", "a program's own Equals");
        Expect($"{FitsNetworkList(new Shelf { Held = new Cell() })}", "True", "a struct with an optional is unmanaged");
    }

    static int Main()
    {
        // One object takes every packet, so a member that an earlier one left behind shows.
        var request = new Request();
        var rich = new Rich();
        var lines = File.ReadAllLines("unity.txt").Select(line => line.Split(' ')).ToArray();
        foreach (string[] line in lines)
        {
            if (line[0] == "request")
            {
                Expect(Write(RequestFrom(line[2])), line[1], "writing " + line[2]);
                Expect(Read(line[1], ref request) ?? TextOf(request), line[3], "reading " + line[1]);
            }
            else if (line[0] == "sample") Expect(Write(Sample()), line[1], "the sample");
            else if (line[0] == "default") Expect(Write(Rich.Default), line[1], "the default");
            else if (line[0] == "good") Expect(Read(line[1], ref rich) ?? Write(rich), line[2], "reading " + line[1]);
            else Expect(Read(line[1], ref rich) == null ? "accepted" : "refused", "refused", "reading " + line[1]);
        }

        Expect(Read("070000000400000000000020", ref request), "Request.Targets is longer than the rest of the input", "a huge count");
        rich = Sample();
        rich.Scores = new long[5];
        Expect(Write(rich), "Rich.Scores is over its limit", "a long array");
        rich = Sample();
        rich.Tag = "\u0100";
        Expect(Write(rich), "Rich.Tag has a character outside Latin-1", "one-byte text");
        var link = new Link();
        Expect(Read(string.Concat(Enumerable.Repeat("0100", 9999)), ref link), "Link is nested too deeply", "a long chain");
        Expect(Write(Odd.Wire_2.Default), "01000000", "odd names");

        CheckAllocations();
        CheckEquality();

        foreach (var group in lines.GroupBy(line => line[0])) Console.WriteLine($"{group.Count()} cases: {group.Key}");
        return failures == 0 && lines.Any(line => line[0] == "request") ? 0 : 1;
    }
}
