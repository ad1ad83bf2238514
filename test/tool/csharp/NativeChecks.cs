// Holds the generated native C# to the cases that native_cases.cpp has written.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Game;

static class Checks
{
    delegate bool Decoder<T>(ref T value, ReadOnlySpan<byte> bytes);
    delegate bool Encoder<T>(ref T value, Span<byte> buffer, out int size);

    static int failures;

    static void Expect(string got, string wanted, string what)
    {
        if (got != wanted && failures++ < 8) Console.WriteLine($"{what}:\n  got    {got}\n  wanted {wanted}");
    }

    static TDelegate Method<T, TDelegate>(string name, int parameters) where TDelegate : Delegate => typeof(T).GetMethods()
        .Single(next => next.Name == name && next.GetParameters().Length == parameters).CreateDelegate<TDelegate>();

    static string Write<T>(T value)
    {
        var encode = Method<T, Encoder<T>>("TryEncode", 2);
        var buffer = Enumerable.Repeat((byte)0xff, 4096).ToArray();
        if (!encode(ref value, buffer, out int size)) return "refused";
        if (!encode(ref value, new byte[size], out _) || size != 0 && encode(ref value, new byte[size - 1], out _)) return "wrong size";
        return Convert.ToHexString(buffer, 0, size).ToLowerInvariant();
    }

    static T Read<T>(string hex) where T : struct
    {
        T value = default;
        Expect(Method<T, Decoder<T>>("TryDecode", 1)(ref value, Convert.FromHexString(hex)).ToString(), "True", "reading " + hex);
        return value;
    }

    // One object takes every packet, so a member that an earlier one left behind shows.
    public static void CheckType<T>(IEnumerable<string[]> lines) where T : struct, IEquatable<T>
    {
        var decode = Method<T, Decoder<T>>("TryDecode", 1);
        T value = (T)typeof(T).GetProperty("Default").GetValue(null);
        foreach (string[] line in lines)
        {
            T before = value;
            bool isGood = line[1] == "default" || decode(ref value, Convert.FromHexString(line[2]));
            Expect(isGood ? Write(value) : "bad", line[1] == "bad" ? "bad" : line[3], line[0] + " " + line[2]);
            if (line[1] != "default") Expect(value.Equals(isGood ? Read<T>(line[2]) : before).ToString(), "True", "Equals of " + line[2]);
        }
    }

    static void CheckRounding(string[] line)
    {
        Exact a = Read<Exact>(line[1]);
        Expect(Write(new Rounded
        {
            Height = a.Height, Small = a.Small, Heading = a.Heading, Fine = a.Fine, Tiny = a.Tiny, Bearing = a.Bearing,
            Aim = new() { X = a.Aim[0], Y = a.Aim[1], Z = a.Aim[2] },
            Turn = new() { W = a.Turn.W, X = a.Turn.X, Y = a.Turn.Y, Z = a.Turn.Z },
        }), line[2], "the codes of " + line[1]);
        Rounded b = Read<Rounded>(line[2]);
        Expect(Write(new Exact
        {
            Height = b.Height, Small = b.Small, Heading = b.Heading, Fine = b.Fine, Tiny = b.Tiny, Bearing = b.Bearing,
            Aim = new[] { b.Aim.X, b.Aim.Y, b.Aim.Z }, Turn = new() { W = b.Turn.W, X = b.Turn.X, Y = b.Turn.Y, Z = b.Turn.Z },
        }), line[3], "the values of " + line[2]);
    }

    class Relay : MessageSet.IHandler
    {
        public byte[] Packet = new byte[99];
        public int Size;

        public void Handle(Chat message) => MessageSet.TryWrite(Packet, ref Size, message, out _);
        public void Handle(Save message) => MessageSet.TryWrite(Packet, ref Size, message, out _);
        public void Handle(Tree message) => MessageSet.TryWrite(Packet, ref Size, message, out _);
    }

    static void CheckSet(string[] line)
    {
        var relay = new Relay();
        MessageSet.TryDispatch(Convert.FromHexString(line[1] + "03"), relay, out var error);
        Expect(Convert.ToHexString(relay.Packet, 0, relay.Size).ToLowerInvariant(), line[1], "the messages of a set");
        Expect(error.Cause, "has an unknown id", "a bad id");
        Expect($"{MessageSet.SchemaHash} {Pilot.SchemaHash}", $"{line[2]} {line[3]}", "the hashes");
    }

    static void CheckErrors()
    {
        Pilot pilot = Pilot.Default;
        pilot.Scores = new Dictionary<string, short> { ["\U0001F600"] = 1, ["\uffee"] = 2, ["b"] = 3 };
        Expect(Read<Pilot>(Write(pilot)).Scores["b"].ToString(), "3", "keys in another order");
        pilot.Spare = 100;
        pilot.TryEncode(new byte[99], out _, out var error);
        Expect($"{error.Member} {error.Cause}", "Pilot.Spare is outside its range", "a bad value");

        Tree tree = default;
        tree.TryDecode(Enumerable.Repeat((byte)2, 9999).ToArray(), out error);
        Expect($"{error.Member} {error.Cause}", "Tree is nested too deeply", "a long chain");
        Chat chat = Chat.Default;
        chat.Text = new string('x', 200);
        chat.TryDecode(Convert.FromHexString(Write(chat)), out error, maxDecodedBytes: 100);
        Expect($"{error.Member} {error.Cause}", "Chat.Text takes more memory than the limit", "a limit");
    }

    static int Main()
    {
        foreach (var group in File.ReadAllLines("native.txt").Select(line => line.Split(' ')).GroupBy(line => line[0]))
        {
            if (group.Key == "rounding") group.ToList().ForEach(CheckRounding);
            else if (group.Key == "set") CheckSet(group.Single());
            else typeof(Checks).GetMethod("CheckType").MakeGenericMethod(typeof(Pilot).Assembly.GetType(group.Key))
                .Invoke(null, new[] { group });
        }
        CheckErrors();
        Console.WriteLine($"{failures} failures");
        return failures == 0 ? 0 : 1;
    }
}
