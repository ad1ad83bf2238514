// Holds the generated receivers to what C++ made of the same packets; see ../cases.cpp. It runs on .NET and on Mono.
using System;
using System.IO;
using System.Linq;
using Net;

public static class ReceiverChecks
{
    private static byte[] FromHex(string digits) =>
        Enumerable.Range(0, digits.Length / 2).Select(i => Convert.ToByte(digits.Substring(2 * i, 2), 16)).ToArray();

    private static string Hex(byte[] bytes, int size) => BitConverter.ToString(bytes, 0, size).Replace("-", "").ToLowerInvariant();

    private static byte[][] Packets(string name) => File.ReadAllLines(name).Select(FromHex).ToArray();

    private static void Expect<T>(T actual, T expected, string what)
    {
        if (!Equals(actual, expected)) throw new Exception($"{what}: {actual}, not {expected}");
    }

    private static void ExpectThrow<TException>(Action action, string what) where TException : Exception
    {
        try { action(); }
        catch (TException) { return; }
        throw new Exception(what + " does not throw");
    }

    private static void Count<TKey, TEntity>(WorldWire.EntityMap<TKey, TEntity> map, int[] counts)
    {
        map.Added += (key, entity) => { Expect(map[key], entity, "an added entity"); counts[0]++; };
        map.Changed += (key, before, after) => { Expect(map[key], after, "a changed entity"); counts[1]++; };
        map.Removed += (key, entity) => { Expect(map.ContainsKey(key), false, "a removed entity is there"); counts[2]++; };
    }

    private static void CheckLossyLink()
    {
        using var receiver = new WorldReceiver(FromHex(File.ReadAllText("model.txt")));
        var counts = new int[3];
        Count(receiver.Animals, counts);
        Count(receiver.Keepers, counts);
        Count(receiver.Levels, counts);
        var buffer = new byte[1 << 20];
        foreach (string[] line in File.ReadAllLines("lossy.txt").Select(line => line.Split('\t')))
        {
            Expect(receiver.Read(FromHex(line[0])) == WorldWire.Errc.None ? "" : receiver.LastError, line[1], "the error");
            Expect(receiver.Value.TryEncode(buffer, out int size), true, "the world encodes");
            Expect(Hex(buffer, size), line[2], "the world");
            Expect(Hex(buffer, receiver.WriteAck(buffer)), line[3], "the acknowledgement");
            SnapshotAck ack = receiver.Ack;
            Expect(ack.Sequence, BitConverter.ToUInt16(buffer, 0), "the sequence");
            Expect(string.Join(" ", counts), line[4], "the events");
            Expect(receiver.Animals.Keys.Sum(id => receiver.Animals.TimeOf(id) ?? 0).ToString(), line[5], "the times");
        }
        Expect(counts.Min() > 20, true, "each kind of event was raised");
        Expect(receiver.Animals.TimeOf(999), null, "the time of an unknown key");
        Expect(receiver.ToJson().Contains("\"é"), true, "the JSON has the keepers");
    }

    private static void CheckGarbage()
    {
        using var receiver = new WorldReceiver();
        long moved = 0, before = 0;
        receiver.Animals.Changed += (id, old, now) => moved += old.Place.X != now.Place.X ? 1 : 0;
        byte[][] packets = Packets("steady.txt");
        for (int i = 0; i < packets.Length; i++)
        {
            if (i == 100) before = GC.GetAllocatedBytesForCurrentThread();
            receiver.Read(packets[i]);
            foreach (var entry in receiver.Animals) moved += receiver.Animals.TimeOf(entry.Key) == null ? 1000000 : 0;
            _ = receiver.Ack;
        }
        Expect(GC.GetAllocatedBytesForCurrentThread() - before, 0L, "the bytes of garbage");
        Expect(moved, 20L * 399, "the moves");
        Expect(receiver.Value.Tick, 399U, "the time");
    }

    private static void CheckThrowingHandler()
    {
        using var receiver = new WorldReceiver();
        int added = 0;
        receiver.Animals.Added += (id, animal) => { if (++added == 3) throw new IOException(); };
        byte[][] packets = Packets("steady.txt");
        ExpectThrow<IOException>(() => receiver.Read(packets[0]), "the handler");
        Expect((added, receiver.Animals.Count), (3, 20), "after the exception");
        Expect(receiver.Read(packets[1]), WorldWire.Errc.None, "the next packet");
        Expect(added, 20, "the events that were left");
    }

    /// <summary>Nobody has written its predicate.</summary>
    private static void CheckHideout()
    {
        var receiver = new HideoutReceiver();
        byte[][] packets = Packets("hideout.txt");
        foreach (byte[] packet in packets) Expect(receiver.Read(packet), WorldWire.Errc.None, "a packet");
        Expect((receiver.Spies.Count, receiver.Value.Alarm), (1, (byte)7), "the hideout");
        Spy spy = receiver.Spies[new Point { X = 1, Y = 2 }];
        Expect(spy.Secret, (byte)9, "the secret");
        Expect(receiver.Hideout.ContainsKey(new byte[] { 8, 9 }), true, "an array as a key");
        Expect(receiver.Value.Spies.Length, 1, "a map that is an array");
        Expect(receiver.Value.TryEncode(new byte[99], out _, out WorldWire.Error error), false, "it encodes");
        Expect(error.Member, "Spy.Secret", "the member with the predicate");
        receiver.Dispose();
        ExpectThrow<ObjectDisposedException>(() => receiver.Read(packets[0]), "a closed receiver");
        ExpectThrow<ArgumentException>(() => new HideoutReceiver(FromHex(File.ReadAllText("model.txt"))), "another world's model");
    }

    public static void Main()
    {
        // One C++ point under three ranges and under none is one type, which has the C++ widths.
        var animal = new Animal { Home = new Point { X = 100 }, Place = new Keeper().Door, Goal = new Point { Y = 8 }, Eats = Diet.Meat };
        short y = animal.Goal.Y;
        Expect((y, animal.TryEncode(new byte[99], out _, out WorldWire.Error error), error.Member), ((short)8, false, "Point.Y"), "a range");

        CheckLossyLink();
        CheckGarbage();
        CheckThrowingHandler();
        CheckHideout();
        Console.WriteLine("the C# receivers are right");
    }
}
