// The part of the helper class for the strings and containers of the native dialect.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

public static partial class Wire
{
    /// <summary>How a container's count travels, and what each element needs.</summary>
    internal sealed class Counting
    {
        public Form Form { get; set; }
        public int Bits { get; set; }
        /// <summary>For a count of any other form, this sends it.</summary>
        public Sender<ulong> Send { get; set; }
        /// <summary>It ends a list without a count, whose elements each have <c>Bits</c> bits.</summary>
        public ulong Terminator { get; set; }
        public ulong Limit { get; set; }
        public long LeastBits { get; set; }
        public long Memory { get; set; }
    }

    /// <summary>Counts the elements that a copy of a reader finds before the terminator or the end of its input.</summary>
    private static ulong ElementsBeforeEnd(Stream ahead, Counting counting)
    {
        ulong count = 0;
        while (Word(ref ahead, 0, counting.Bits, "") != counting.Terminator && !ahead.HasFailed) count++;
        return count;
    }

    /// <summary>Follows the elements of a list without a count, which began at bit <c>start</c>.</summary>
    internal static void EndList(ref Stream stream, long start, string name, Counting counting)
    {
        if (stream.IsWriter && !stream.OnlyChecks && !stream.HasFailed)
        {
            var written = new Stream { Input = stream.Output, IsReader = true, IsPacked = stream.IsPacked, Bit = start, End = stream.Bit };
            int bitsEach = stream.IsPacked ? counting.Bits : (counting.Bits + 7) & ~7;
            bool hasNoTerminator = (long)ElementsBeforeEnd(written, counting) * bitsEach == stream.Bit - start;
            Check(ref stream, hasNoTerminator, name, "holds the terminator, which would end it");
        }
        // In a field, the padding supplies the zero.
        if (counting.Form == Form.Terminated) Word(ref stream, counting.Terminator, counting.Bits, name);
    }

    /// <summary>Sends a count. A reader checks it against the input and the limit on memory.</summary>
    private static int Size(ref Stream stream, int size, string name, Counting counting)
    {
        Check(ref stream, stream.IsReader || (ulong)size <= counting.Limit, name, "is over its limit");
        ulong count = (ulong)size;
        if (counting.Send != null) counting.Send(ref stream, ref count);
        else if (counting.Form < Form.Terminated) count = Code(ref stream, count, counting.Form, counting.Bits, name);
        else if (stream.IsReader) count = ElementsBeforeEnd(stream, counting);
        if (stream.IsWriter) return stream.HasFailed ? 0 : size;
        Check(ref stream, count <= counting.Limit, name, "is over its limit");
        if (count == 0 || !Check(ref stream, count < 0x7fff0000, name, "is longer than a C# array can be")) return 0;
        Need(ref stream, (long)count * counting.LeastBits, name);
        return Charge(ref stream, Math.Max((decimal)count * counting.Memory, 32), name) ? (int)count : 0;
    }

    internal static void Count<TItem>(ref Stream stream, ref TItem[] items, string name, Counting counting)
    {
        int count = Size(ref stream, items?.Length ?? 0, name, counting);
        if (stream.IsReader || items == null) items = count == 0 ? Array.Empty<TItem>() : new TItem[count];
    }

    /// <summary>Prepares an array whose size never changes, and so is not sent.</summary>
    internal static void Fixed<TItem>(ref Stream stream, ref TItem[] items, string name, int size)
    {
        if (stream.IsReader || items == null) items = stream.HasFailed && stream.IsReader ? Array.Empty<TItem>() : new TItem[size];
        Check(ref stream, items.Length == size, name, "has the wrong number of elements");
    }

    internal static void WideText(ref Stream stream, ref string text, string name, Counting counting)
    {
        char[] units = stream.IsWriter ? text?.ToCharArray() : null;
        Count(ref stream, ref units, name, counting);
        for (int i = 0; i < units.Length; i++) units[i] = (char)Word(ref stream, units[i], 16, name);
        if (stream.IsReader) text = new string(units);
    }

    /// <summary>A C++ string may hold any bytes. If they are not UTF-8, each from 0x80 on becomes 0xdc00 more.</summary>
    internal static void Text(ref Stream stream, ref string text, string name, Counting counting, bool mustBeUtf8)
    {
        if (stream.IsReader && text != null && PassSameText(ref stream, text, name, counting)) return;
        byte[] bytes = stream.IsWriter ? BytesOf(text) : null;
        Count(ref stream, ref bytes, name, counting);
        for (int i = 0; i < bytes.Length; i++) bytes[i] = (byte)Word(ref stream, bytes[i], 8, name);
        string read = Encoding.UTF8.GetString(bytes);
        bool isUtf8 = read.IndexOf('\ufffd') < 0 || Encoding.UTF8.GetBytes(read).SequenceEqual(bytes);
        if (!isUtf8) read = new string(bytes.Select(next => (char)(next < 0x80 ? next : 0xdc00 + next)).ToArray());
        Check(ref stream, isUtf8 || !mustBeUtf8, name, "is not UTF-8");
        if (stream.IsReader) text = read;
        else Check(ref stream, read == (text ?? ""), name, "has half of a surrogate pair");
    }

    /// <summary>A string in ASCII that has not changed is kept, and so makes no garbage.</summary>
    private static bool PassSameText(ref Stream stream, string text, string name, Counting counting)
    {
        Stream ahead = stream;
        if (Size(ref ahead, 0, name, counting) != text.Length) return false;
        foreach (char next in text)
        {
            if (next >= 0x80 || Word(ref ahead, 0, 8, name) != next) return false;
        }
        stream = ahead;
        return true;
    }

    private static byte[] BytesOf(string text)
    {
        text ??= "";
        bool isEscaped = text.Any(next => next >= 0xdc80) && text.All(next => next < 0x80 || next >> 7 == 0xdc80 >> 7);
        return isEscaped ? text.Select(next => (byte)(next & 0xff)).ToArray() : Encoding.UTF8.GetBytes(text);
    }

    private static Stream Checker() =>
        new Stream { OnlyChecks = true, IsPacked = true, End = long.MaxValue, DepthLeft = MaxDepth };

    /// <summary>Makes the checks of a member on a value that was copied into it.</summary>
    internal static void CheckCopy<TValue>(ref Stream stream, TValue value, Sender<TValue> send)
    {
        Stream checker = Checker();
        send(ref checker, ref value);
        Check(ref stream, !checker.HasFailed, checker.Error.Member, checker.Error.Cause);
    }

    /// <summary>Whether a value has this bit-packed encoding.</summary>
    internal static bool HasCode<TValue>(TValue value, Sender<TValue> send, byte[] code, long bits)
    {
        Stream stream = Writer(code.Length <= 256 ? stackalloc byte[code.Length] : new byte[code.Length], true, MaxDepth);
        stream.End = bits;
        send(ref stream, ref value);
        return !stream.HasFailed && stream.Bit == bits && stream.Output.SequenceEqual(code);
    }

    /// <summary>A value's bit-packed encoding. One that cannot be encoded has no bits.</summary>
    private static (long Bits, byte[] Bytes) CodeOf<TValue>(TValue value, Sender<TValue> send)
    {
        for (var bytes = new byte[16]; ; bytes = new byte[4 * bytes.Length])
        {
            Stream stream = Writer(bytes, true, MaxDepth);
            send(ref stream, ref value);
            if (stream.Error.Cause == "does not fit the buffer") continue;
            return stream.HasFailed ? (0, Array.Empty<byte>()) : (stream.Bit, bytes.AsSpan(0, (int)(stream.Bit + 7 >> 3)).ToArray());
        }
    }

    private static int Order((long Bits, byte[] Bytes) a, (long Bits, byte[] Bytes) b) =>
        a.Bits != b.Bits ? a.Bits.CompareTo(b.Bits) : a.Bytes.AsSpan().SequenceCompareTo(b.Bytes);

    // These order keys as the C++ standard library does.
    internal static int Order(double a, double b) => a < b ? -1 : a > b ? 1 : 0;
    internal static int Order(string a, string b) => BytesOf(a).AsSpan().SequenceCompareTo(BytesOf(b));
    internal static int Then(int first, int second) => first != 0 ? first : second;

    internal static int Order<TItem>(TItem[] a, TItem[] b, Comparison<TItem> order) =>
        (a ?? Array.Empty<TItem>()).Zip(b ?? Array.Empty<TItem>(), (x, y) => order(x, y))
            .Append((a?.Length ?? 0) - (b?.Length ?? 0)).FirstOrDefault(next => next != 0);

    /// <summary>How the entries of a set or a map travel.</summary>
    internal sealed class Keying<TKey, TValue>
    {
        public Counting Counting { get; set; }
        public Sender<TKey> SendKey { get; set; }
        public Sender<TValue> SendValue { get; set; }
        /// <summary>Without one, keys are in the order of their encodings, or in any order.</summary>
        public Comparison<TKey> KeyOrder { get; set; }
        public bool IsAnyOrder { get; set; }
        public bool Repeats { get; set; }
        public bool HasValuesInOrder { get; set; }
        public bool RoundsKeys { get; set; }

        public int Compare(KeyValuePair<TKey, TValue> a, KeyValuePair<TKey, TValue> b)
        {
            int order = KeyOrder?.Invoke(a.Key, b.Key) ?? Order(CodeOf(a.Key, SendKey), CodeOf(b.Key, SendKey));
            return order == 0 && HasValuesInOrder ? Order(CodeOf(a.Value, SendValue), CodeOf(b.Value, SendValue)) : order;
        }

        /// <summary>The key as a reader will have it.</summary>
        public TKey Rounded(TKey key)
        {
            var (bits, bytes) = CodeOf(key, SendKey);
            Stream stream = Reader(bytes, true, Automatic, MaxDepth);
            TKey rounded = default;
            SendKey(ref stream, ref rounded);
            return stream.HasFailed ? key : rounded;
        }
    }

    internal static void Entries<TKey, TValue>(ref Stream stream, ref KeyValuePair<TKey, TValue>[] entries, string name,
        Keying<TKey, TValue> keying)
    {
        KeyValuePair<TKey, TValue>[] sent = stream.IsWriter ? entries : null;
        Count(ref stream, ref sent, name, keying.Counting);
        if (stream.IsWriter && sent.Length > 1 && !keying.IsAnyOrder && !stream.HasFailed)
        {
            sent = sent.Select(next => keying.RoundsKeys ? Entry(keying.Rounded(next.Key), next.Value) : next)
                .OrderBy(next => next, Comparer<KeyValuePair<TKey, TValue>>.Create(keying.Compare)).ToArray();
        }
        var seen = keying.IsAnyOrder && !keying.Repeats ? new HashSet<string>() : null;
        for (int i = 0; i < sent.Length && !stream.HasFailed; i++)
        {
            var (key, value) = (sent[i].Key, sent[i].Value);
            keying.SendKey(ref stream, ref key);
            keying.SendValue?.Invoke(ref stream, ref value);
            if (stream.HasFailed) break;
            if (stream.IsReader) sent[i] = Entry(key, value);
            bool isInPlace = keying.IsAnyOrder
                ? seen == null || seen.Add(Convert.ToBase64String(CodeOf(key, keying.SendKey).Bytes))
                : i == 0 || keying.Compare(sent[i - 1], sent[i]) < (keying.Repeats ? 1 : 0);
            Check(ref stream, isInPlace, name, "has a key that is repeated or out of order");
        }
        if (stream.IsReader) entries = stream.HasFailed ? Array.Empty<KeyValuePair<TKey, TValue>>() : sent;
    }

    internal static void Entries<TKey, TValue>(ref Stream stream, ref IDictionary<TKey, TValue> map, string name,
        Keying<TKey, TValue> keying)
    {
        var entries = stream.IsWriter ? map?.ToArray() : null;
        Entries(ref stream, ref entries, name, keying);
        if (stream.IsReader) map = MapOf(entries);
    }

    internal static void Entries<TKey>(ref Stream stream, ref TKey[] keys, string name, Keying<TKey, bool> keying)
    {
        var entries = stream.IsWriter ? keys?.Select(key => Entry(key, false)).ToArray() : null;
        Entries<TKey, bool>(ref stream, ref entries, name, keying);
        if (stream.IsReader) keys = entries.Select(next => next.Key).ToArray();
    }

    internal static void Entries<TKey>(ref Stream stream, ref ISet<TKey> set, string name, Keying<TKey, bool> keying)
    {
        var keys = stream.IsWriter ? set?.ToArray() : null;
        Entries<TKey>(ref stream, ref keys, name, keying);
        if (stream.IsReader) set = SetOf(keys);
    }

    internal static KeyValuePair<TKey, TValue> Entry<TKey, TValue>(TKey key, TValue value) => new(key, value);

    // Trees, and not hash tables, so that no choice of keys can make a packet slow to read.
    private static IComparer<TKey> ComparerOf<TKey>() =>
        typeof(TKey) == typeof(string) ? (IComparer<TKey>)StringComparer.Ordinal : Comparer<TKey>.Default;

    internal static ISet<TKey> SetOf<TKey>(TKey[] keys) => new SortedSet<TKey>(keys, ComparerOf<TKey>());

    internal static IDictionary<TKey, TValue> MapOf<TKey, TValue>(KeyValuePair<TKey, TValue>[] entries)
    {
        var map = new SortedDictionary<TKey, TValue>(ComparerOf<TKey>());
        foreach (var next in entries) map[next.Key] = next.Value;
        return map;
    }

    // These put entries in one order, so that they can be compared.
    internal static TKey[] Listed<TKey>(ISet<TKey> set) => set?.OrderBy(key => key, ComparerOf<TKey>()).ToArray();

    internal static KeyValuePair<TKey, TValue>[] Listed<TKey, TValue>(IDictionary<TKey, TValue> map) =>
        map?.OrderBy(next => next.Key, ComparerOf<TKey>()).ToArray();

    internal static TChoice OrFirst<TChoice>(TChoice choice) where TChoice : class, new() => choice ?? new TChoice();
}
