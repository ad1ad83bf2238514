// The part of the helper class that moves the bits and the whole numbers of the native dialect.
using System;

public static partial class Wire
{
    /// <summary>Why a message could not be written or read.</summary>
    public struct Error
    {
        public string Member;
        public string Cause;
        public long Bit;

        public override string ToString() => Cause == null ? "no error" : $"{Member} {Cause} (at bit {Bit})";
    }

    /// <summary>Writes or reads. After the first failure it does nothing, and reads zeros.</summary>
    internal ref struct Stream
    {
        public Span<byte> Output;
        public ReadOnlySpan<byte> Input;
        public bool IsReader;
        public bool IsPacked;
        /// <summary>It has no output, and refuses what it would have to clamp.</summary>
        public bool OnlyChecks;
        public long Bit;
        public long End;
        public long MemoryLeft;
        public int DepthLeft;
        public Error Error;

        public bool IsWriter => !IsReader;
        public bool HasFailed => Error.Cause != null;
        public bool IsAtEnd => IsReader && Bit == End;
    }

    internal delegate void Sender<TValue>(ref Stream stream, ref TValue value);

    public const int MaxDepth = 128;
    /// <summary>As a limit on memory: 64 MiB, and 128 bytes more for each byte of the input.</summary>
    public const long Automatic = -1;

    internal static Stream Writer(Span<byte> output, bool isPacked, int maxDepth) =>
        new Stream { Output = output, IsPacked = isPacked, End = 8L * output.Length, DepthLeft = maxDepth };

    internal static Stream Reader(ReadOnlySpan<byte> input, bool isPacked, long maxDecodedBytes, int maxDepth) => new Stream
    {
        Input = input, IsReader = true, IsPacked = isPacked, End = 8L * input.Length, DepthLeft = maxDepth,
        MemoryLeft = maxDecodedBytes >= 0 ? maxDecodedBytes : (64L << 20) + 128L * input.Length,
    };

    internal static bool Check(ref Stream stream, bool holds, string name, string fault)
    {
        if (!holds && !stream.HasFailed) stream.Error = new Error { Member = name, Cause = fault, Bit = stream.Bit };
        return !stream.HasFailed;
    }

    internal static bool Ask(ref Stream stream, bool answer, string name) => answer;
    internal static bool Ask(ref Stream stream, Unwritten answer, string name) =>
        !stream.OnlyChecks && Check(ref stream, false, name, NeedsPredicate);

    private static ulong Low(int bits) => bits >= 64 ? ulong.MaxValue : (1UL << bits) - 1;

    private static bool Need(ref Stream stream, long bits, string name) => Check(ref stream, bits <= stream.End - stream.Bit,
        name, stream.IsReader ? "is longer than the rest of the input" : "does not fit the buffer");

    /// <summary>Writes a field of up to 64 bits, or reads it. Returns what travelled.</summary>
    internal static ulong Word(ref Stream stream, ulong value, int bits, string name)
    {
        if (!stream.IsPacked) bits = (bits + 7) & ~7;
        if (!Need(ref stream, bits, name)) return 0;
        int at = (int)(stream.Bit >> 3), used = (int)(stream.Bit & 7);
        stream.Bit += bits;
        if (bits == 0 || stream.OnlyChecks) return stream.IsReader ? 0 : value;
        if (stream.IsReader) return BitsAt(stream.Input.Slice(at), used, bits);
        stream.Output[at] = (byte)((stream.Output[at] & Low(used) | value << used) & 0xff);
        for (int done = 8 - used; done < bits; done += 8) stream.Output[++at] = (byte)(value >> done & 0xff);
        return value;
    }

    /// <summary>It does not index the span, since Mono 6 cannot run that as .NET Standard compiles it.</summary>
    private static ulong BitsAt(ReadOnlySpan<byte> input, int used, int bits)
    {
        if (input.Length >= 8 && used + bits <= 64) return System.Buffers.Binary.BinaryPrimitives.ReadUInt64LittleEndian(input) >> used & Low(bits);
        ulong value = (ulong)System.Runtime.InteropServices.MemoryMarshal.GetReference(input) >> used;
        for (int done = 8 - used; done < bits; done += 8)
            value |= (ulong)System.Runtime.InteropServices.MemoryMarshal.GetReference(input = input.Slice(1)) << done;
        return value & Low(bits);
    }

    internal static void Bool(ref Stream stream, ref bool value, string name, bool inverted = false)
    {
        ulong code = Word(ref stream, value != inverted ? 1UL : 0UL, 1, name);
        if (Check(ref stream, code <= 1, name, "is not a bool")) value = (code != 0) != inverted;
    }

    /// <summary>Starts fields that are not rounded up to bytes. <c>EndBits</c> takes what it returns.</summary>
    internal static bool StartBits(ref Stream stream)
    {
        bool wasPacked = stream.IsPacked;
        stream.IsPacked = true;
        return wasPacked;
    }

    internal static void EndBits(ref Stream stream, bool wasPacked, string name)
    {
        stream.IsPacked = true;
        if (!wasPacked) Check(ref stream, Word(ref stream, 0, (int)(-stream.Bit & 7), name) == 0, name, "has a padding bit set");
        stream.IsPacked = wasPacked;
    }

    /// <summary>Ends a message, which must fill a reader's input.</summary>
    internal static bool Finish(ref Stream stream, string name, out Error error)
    {
        EndBits(ref stream, false, name);
        Check(ref stream, stream.IsWriter || stream.IsAtEnd, name, "has bytes left over");
        error = stream.Error;
        return !stream.HasFailed;
    }

    internal static bool Enter(ref Stream stream, string name) =>
        Check(ref stream, stream.DepthLeft-- > 0, name, "is nested too deeply");

    /// <summary>Counts what C++ would allocate against the limit.</summary>
    internal static bool Charge(ref Stream stream, decimal bytes, string name)
    {
        if (stream.IsReader && Check(ref stream, bytes <= stream.MemoryLeft, name, "takes more memory than the limit"))
            stream.MemoryLeft -= (long)bytes;
        return !stream.HasFailed;
    }

    internal static ulong Varint(ref Stream stream, ulong value, int bits, string name)
    {
        ulong result = 0;
        for (int shift = 0; !stream.HasFailed; shift += 7)
        {
            ulong next = Word(ref stream, value >> shift & 0x7f | (value >> shift > 0x7f ? 0x80UL : 0), 8, name);
            Check(ref stream, shift + 7 < bits || next <= Low(bits - shift), name, "is too large for its type");
            Check(ref stream, next != 0 || shift == 0, name, "is longer than it needs to be");
            result |= (next & 0x7f) << shift;
            if (next < 0x80) break;
        }
        return stream.HasFailed ? 0 : result;
    }

    /// <summary>What surrounds the body of an extensible struct.</summary>
    internal struct Body
    {
        public long Start, OuterEnd;
        public bool WasPacked;
    }

    internal static Body StartBody(ref Stream stream, string name)
    {
        var body = new Body { Start = stream.Bit, OuterEnd = stream.End, WasPacked = StartBits(ref stream) };
        if (stream.IsWriter) return body;
        long length = (long)Math.Min(Varint(ref stream, 0, 64, name), long.MaxValue);
        if (Need(ref stream, length, name)) stream.End = stream.Bit + length;
        return body;
    }

    internal static void EndBody(ref Stream stream, Body body, string name)
    {
        if (stream.IsReader) stream.Bit = stream.End;
        else PutLengthFirst(ref stream, body.Start, name);
        stream.End = body.OuterEnd;
        EndBits(ref stream, body.WasPacked, name);
    }

    /// <summary>The length is known only now, so the body moves up by its bytes.</summary>
    private static void PutLengthFirst(ref Stream stream, long start, string name)
    {
        long length = stream.Bit - start;
        int extra = 1;
        while (length >> 7 * extra != 0) extra++;
        if (!Need(ref stream, 8 * extra, name)) return;
        long end = stream.Bit + 8 * extra;
        if (!stream.OnlyChecks)
        {
            int first = (int)(start >> 3), size = (int)((stream.Bit + 7 >> 3) - first);
            byte shared = size == 0 ? (byte)0 : (byte)(stream.Output[first] & ~Low((int)(start & 7)));
            stream.Output.Slice(first, size).CopyTo(stream.Output.Slice(first + extra));
            stream.Bit = start;
            Varint(ref stream, (ulong)length, 64, name);
            if (size != 0 && (start & 7) != 0) stream.Output[first + extra] |= shared;
        }
        stream.Bit = end;
    }

    // Each of these returns a writer's own value, or what a reader has read.

    /// <summary>How a number travels. The last two are only for the count of a list, which then does not.</summary>
    internal enum Form { Plain, Offset, Varint, PlainVarint, Terminated, UpToZero }

    internal static ulong Unsigned(ref Stream stream, ulong value, string name, Form form, int bits, ulong least, ulong most,
        bool clamps = false)
    {
        ulong origin = form == Form.Offset ? least : 0;
        ulong sent = stream.IsReader ? least : clamps && !stream.OnlyChecks ? Math.Min(Math.Max(value, least), most) : value;
        if (Check(ref stream, sent >= least && sent <= most, name, "is outside its range"))
            sent = unchecked(origin + Code(ref stream, sent - origin, form, bits, name));
        if (stream.IsWriter) return value;
        return Check(ref stream, sent >= least && sent <= most, name, "is outside its range") ? sent : least;
    }

    internal static long Signed(ref Stream stream, long value, string name, Form form, int bits, long least, long most,
        bool clamps = false)
    {
        long sent = stream.IsReader ? least : clamps && !stream.OnlyChecks ? Math.Min(Math.Max(value, least), most) : value;
        Check(ref stream, sent >= least && sent <= most, name, "is outside its range");
        unchecked
        {
            long code = form == Form.Offset ? sent - least : form == Form.Varint ? sent << 1 ^ sent >> 63 : sent;
            code = (long)Code(ref stream, (ulong)code & Low(bits), form, bits, name);
            sent = form == Form.Offset ? code + least
                : form == Form.Varint ? (long)((ulong)code >> 1) ^ -(code & 1) : code << 64 - bits >> 64 - bits;
        }
        if (stream.IsWriter) return value;
        return Check(ref stream, sent >= least && sent <= most, name, "is outside its range") ? sent : least;
    }

    private static ulong Code(ref Stream stream, ulong code, Form form, int bits, string name) =>
        form is Form.Varint or Form.PlainVarint ? Varint(ref stream, code, bits, name) : Word(ref stream, code, bits, name);

    /// <summary>For a writer: the whole number nearest to <c>factor</c> times the value.</summary>
    internal static long Scaled(ref Stream stream, double value, string name, double factor)
    {
        if (stream.IsReader || !Check(ref stream, !double.IsNaN(value), name, "is NaN, which cannot be scaled")) return 0;
        const double largest = 1L << 62;
        return (long)Math.Round(Math.Min(Math.Max(value * factor, -largest), largest), MidpointRounding.AwayFromZero);
    }

    /// <summary>Starts a field of so many bytes, beyond which a reader cannot pass. <c>EndField</c> takes what it returns.</summary>
    internal static Body StartField(ref Stream stream, string name, int size)
    {
        var field = new Body { Start = stream.Bit, OuterEnd = stream.End };
        if (stream.IsReader && Need(ref stream, 8L * size, name)) stream.End = stream.Bit + 8L * size;
        return field;
    }

    internal static void EndField(ref Stream stream, Body field, string name, int size, bool ignoresPadding = false)
    {
        long end = field.Start + 8L * size;
        Check(ref stream, stream.Bit <= end, name, "does not fit its field");
        while (!stream.HasFailed && stream.Bit < end)
        {
            ulong padding = Word(ref stream, 0, (int)Math.Min(end - stream.Bit, 64), name);
            Check(ref stream, padding == 0 || ignoresPadding, name, "has a padding bit set");
        }
        stream.End = field.OuterEnd;
    }

    /// <summary>An enumerator, as its place among all of them.</summary>
    internal static long Place(ref Stream stream, long value, string name, int bits, long[] all)
    {
        int place = stream.IsReader ? 0 : Array.IndexOf(all, value);
        ulong code = Check(ref stream, place >= 0, name, "is not an enumerator") ? Word(ref stream, (ulong)place, bits, name) : 0;
        return Check(ref stream, code < (ulong)all.Length, name, "is not an enumerator") ? all[code] : value;
    }

    /// <summary>The bits that are in <c>mask</c>, without the gaps.</summary>
    internal static ulong Flags(ref Stream stream, ulong value, string name, int bits, ulong mask)
    {
        Check(ref stream, stream.IsReader || (value & ~mask) == 0, name, "has a bit that is not a flag");
        ulong code = 0, flags = 0;
        for (int place = 63; place >= 0; place--)
        {
            if ((mask >> place & 1) != 0) code = code << 1 | value >> place & 1;
        }
        code = Word(ref stream, code, bits, name);
        for (int place = 0; place < 64; place++)
        {
            if ((mask >> place & 1) == 0) continue;
            flags |= (code & 1) << place;
            code >>= 1;
        }
        return Check(ref stream, code == 0, name, "has a bit that is not a flag") ? flags : value;
    }
}
