// The part of the helper class for Unity's dialect.
//
// It sends only numbers through Unity's serializer, whose own readers of arrays, strings and packed integers trust
// their input.
using System;
using System.IO;
using System.Text;
using Unity.Netcode;

public static partial class Wire
{
    internal const int MaxDepth = 128;

    // It throws on ill-formed text.
    private static readonly Encoding Utf8 = new UTF8Encoding(false, true);

    // Text passes through these, so that only the string itself is allocated.
    [System.ThreadStatic] private static char[] spareUnits;
    [System.ThreadStatic] private static byte[] spareBytes;

    private const System.Runtime.CompilerServices.MethodImplOptions Inline =
        System.Runtime.CompilerServices.MethodImplOptions.AggressiveInlining;

    internal static bool Ask(bool answer, string name) => answer;
    internal static bool Ask(Unwritten answer, string name) => throw new System.InvalidOperationException(name + " " + NeedsPredicate);

    [System.Runtime.CompilerServices.MethodImpl(Inline)]
    internal static void Check(bool holds, string name, string fault)
    {
        if (!holds) Fail(name, fault);
    }

    private static void Fail(string name, string fault) => throw new InvalidDataException(name + " " + fault);

    /// <summary>Writes a number of whole bytes, or reads it. Returns what travelled.</summary>
    [System.Runtime.CompilerServices.MethodImpl(Inline)]
    internal static ulong Word<T>(BufferSerializer<T> serializer, ulong value, int bits) where T : IReaderWriter
    {
        if (bits != 32) return Bytes(serializer, value, (bits + 7) / 8);
        uint word = (uint)value;
        serializer.SerializeValue(ref word);
        return word;
    }

    /// <summary>The same for the low bytes of a number.</summary>
    internal static ulong Bytes<T>(BufferSerializer<T> serializer, ulong value, int count) where T : IReaderWriter
    {
        ulong result = 0;
        for (int i = 0; i < count; i++)
        {
            byte next = (byte)(value >> 8 * i & 0xff);
            serializer.SerializeValue(ref next);
            result |= (ulong)next << 8 * i;
        }
        return result;
    }

    internal static void Bool<T>(BufferSerializer<T> serializer, ref bool value, string name, bool inverted = false)
        where T : IReaderWriter
    {
        ulong code = Bytes(serializer, value != inverted ? 1UL : 0UL, 1);
        Check(code <= 1, name, "is not a bool");
        value = (code != 0) != inverted;
    }

    /// <summary>The format of <c>BytePacker.WriteValueBitPacked</c>, for a type of 2, 4 or 8 bytes.</summary>
    internal static ulong Packed<T>(BufferSerializer<T> serializer, ulong value, string name, int bytes)
        where T : IReaderWriter
    {
        int tagBits = bytes == 8 ? 4 : bytes / 2 + 1;
        int length = PackedLength(value, tagBits);
        ulong first = Bytes(serializer, length > bytes ? (ulong)(bytes + 1) : value << tagBits | (uint)length, 1);
        length = (int)first & (1 << tagBits) - 1;
        Check(length != 0 && (length <= bytes || (int)first == bytes + 1), name, "has an impossible length");
        value = length > bytes
            ? Bytes(serializer, value, bytes)
            : Bytes(serializer, value >> 8 - tagBits, length - 1) << 8 - tagBits | first >> tagBits;
        Check(length == PackedLength(value, tagBits), name, "is longer than it needs to be");
        return value;
    }

    internal static long PackedSigned<T>(BufferSerializer<T> serializer, long value, string name, int bytes)
        where T : IReaderWriter
    {
        ulong folded = Packed(serializer, unchecked((ulong)(value << 1 ^ value >> 63)), name, bytes);
        return (long)(folded >> 1) ^ -(long)(folded & 1);
    }

    private static int PackedLength(ulong value, int tagBits)
    {
        int length = 1;
        for (value >>= 8 - tagBits; value != 0; value >>= 8) length++;
        return length;
    }

    private static void Need<T>(BufferSerializer<T> serializer, long bytes, string name) where T : IReaderWriter
    {
        if (!serializer.IsReader) return;
        var reader = serializer.GetFastBufferReader();
        Check(bytes <= reader.Length - reader.Position, name, "is longer than the rest of the input");
    }

    /// <summary>Sends a count. A reader checks it against the input.</summary>
    private static int Size<T>(BufferSerializer<T> serializer, int size, string name, int bytesEach, int limit,
        int countBytes) where T : IReaderWriter
    {
        Check(serializer.IsReader || size <= limit, name, "is over its limit");
        ulong count = Word(serializer, (ulong)size, 8 * countBytes);
        Check(count <= (ulong)limit, name, "is over its limit");
        Need(serializer, (long)count * bytesEach, name);
        return (int)count;
    }

    /// <summary>Sends an array's count. A reader then makes the array.</summary>
    internal static void Count<T, TItem>(BufferSerializer<T> serializer, ref TItem[] items, string name,
        int bytesEach, int limit = int.MaxValue, int countBytes = 4) where T : IReaderWriter
    {
        int count = Size(serializer, items?.Length ?? 0, name, bytesEach, limit, countBytes);
        if (count != 0 && serializer.IsReader) items = new TItem[count];
        else if (count == 0) items = Array.Empty<TItem>();
    }

    /// <summary>Prepares an array whose size never changes, and so is not sent.</summary>
    internal static void Fixed<T, TItem>(BufferSerializer<T> serializer, ref TItem[] items, string name,
        int bytesEach, int size) where T : IReaderWriter
    {
        Need(serializer, (long)size * bytesEach, name);
        if (serializer.IsReader || items == null) items = new TItem[size];
        Check(items.Length == size, name, "has the wrong number of elements");
    }

    /// <summary>A C# string. Its limit counts the elements of the C++ string, which have <c>limitBits</c>.</summary>
    internal static void Text<T>(BufferSerializer<T> serializer, ref string text, string name,
        int bytesEach, int limitBits, int limit = int.MaxValue) where T : IReaderWriter
    {
        int count = Size(serializer, text?.Length ?? 0, name, bytesEach,
            (int)Math.Min(limitBits == 32 ? 2L * limit : limit, int.MaxValue), 4);
        char[] units = serializer.IsReader ? Spare(ref spareUnits, count) : null;
        for (int i = 0; i < count; i++)
        {
            char unit = units == null ? text[i] : default(char);
            Check(bytesEach == 2 || unit <= 0xff, name, "has a character outside Latin-1");
            unit = (char)Bytes(serializer, unit, bytesEach);
            if (units != null) units[i] = unit;
        }
        if (units != null) text = new string(units, 0, count);
        if (limitBits == 16 || count == 0) return;
        int size = Utf8.GetByteCount(text);
        if (limitBits == 32)
        {
            size = count;
            foreach (char unit in text) size -= char.IsLowSurrogate(unit) ? 1 : 0;
        }
        Check(size <= limit, name, "is over its limit");
    }

    /// <summary>The format of the FixedString types.</summary>
    internal static void Utf8Text<T>(BufferSerializer<T> serializer, ref string text, string name,
        int limit = int.MaxValue, int countBytes = 4) where T : IReaderWriter
    {
        int count = Size(serializer, serializer.IsWriter ? Utf8.GetByteCount(text ?? "") : 0, name, 1, limit, countBytes);
        byte[] bytes = Spare(ref spareBytes, count);
        if (serializer.IsWriter && count != 0) Utf8.GetBytes(text, 0, text.Length, bytes, 0);
        for (int i = 0; i < count; i++) serializer.SerializeValue(ref bytes[i]);
        if (serializer.IsReader) text = Utf8.GetString(bytes, 0, count);
    }

    private static TItem[] Spare<TItem>(ref TItem[] kept, int size)
    {
        if (kept == null || kept.Length < size) kept = new TItem[Math.Max(size, 256)];
        return kept;
    }
}
