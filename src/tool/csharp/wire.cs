// The helper class that ends each generated file, which gets the lines from the first brace on.
//
// It sends only numbers through Unity's serializer, whose own readers of arrays, strings and packed integers trust
// their input.
using System;
using System.IO;
using System.Text;
using Unity.Netcode;

public static class Wire
{
    /// <summary>Holds a value that may be absent, where C# allows no <c>T?</c>.</summary>
    public sealed class Box<TValue>
    {
        public TValue Value;
    }

    /// <summary>A flag word, lowest bit first.</summary>
    internal struct FlagWord
    {
        private byte current;
        private int count;

        public void Bit<T>(BufferSerializer<T> serializer, ref bool flag, bool inverted = false) where T : IReaderWriter
        {
            int place = count++ % 8;
            if (serializer.IsReader)
            {
                if (place == 0) serializer.SerializeValue(ref current);
                flag = ((current >> place & 1) != 0) != inverted;
                return;
            }
            if (place == 0) current = 0;
            if (flag != inverted) current |= (byte)(1 << place);
            if (place == 7) serializer.SerializeValue(ref current);
        }

        public void End<T>(BufferSerializer<T> serializer, string name, int bytes) where T : IReaderWriter
        {
            while (count < 8 * bytes)
            {
                bool stray = false;
                Bit(serializer, ref stray);
                Check(!stray, name, "has an unknown flag set");
            }
        }
    }

    internal const int MaxDepth = 128;

    // These throw on ill-formed text.
    private static readonly Encoding Utf8 = new UTF8Encoding(false, true);
    private static readonly Encoding Utf32 = new UTF32Encoding(false, false, true);

    internal static void Check(bool holds, string name, string fault)
    {
        if (!holds) throw new InvalidDataException(name + " " + fault);
    }

    internal static float Float(uint bits) => BitConverter.ToSingle(BitConverter.GetBytes(bits), 0);
    internal static double Double(ulong bits) => BitConverter.Int64BitsToDouble(unchecked((long)bits));
    internal static bool IsFinite(double value) => !double.IsNaN(value) && !double.IsInfinity(value);

    /// <summary>Unity's <c>vector == Vector3.zero</c>. The casts round each step to a float.</summary>
    internal static bool IsNearZero(float x, float y = 0, float z = 0, float w = 0)
    {
        float sum = (float)((float)(x * x) + (float)(y * y));
        sum = (float)((float)(sum + (float)(z * z)) + (float)(w * w));
        return sum < 9.9999994e-11f;
    }

    internal static bool Same(double a, double b) => BitConverter.DoubleToInt64Bits(a) == BitConverter.DoubleToInt64Bits(b);
    internal static bool Same(string a, string b) => (a ?? "") == (b ?? "");

    internal static bool Same<TItem>(TItem[] a, TItem[] b, Func<TItem, TItem, bool> same)
    {
        int length = a?.Length ?? 0;
        if (length != (b?.Length ?? 0)) return false;
        for (int i = 0; i < length; i++)
        {
            if (!same(a[i], b[i])) return false;
        }
        return true;
    }

    /// <summary>Writes the low bytes of a number, or reads them. Returns what travelled.</summary>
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

    /// <summary>Sends an array's count. A reader checks it, and only then makes the array.</summary>
    internal static void Count<T, TItem>(BufferSerializer<T> serializer, ref TItem[] items, string name,
        int bytesEach, int limit = int.MaxValue, int countBytes = 4) where T : IReaderWriter
    {
        items = items ?? Array.Empty<TItem>();
        Check(serializer.IsReader || items.Length <= limit, name, "is over its limit");
        ulong count = Bytes(serializer, (ulong)items.Length, countBytes);
        Check(count <= (ulong)limit, name, "is over its limit");
        Need(serializer, (long)count * bytesEach, name);
        if (serializer.IsReader) items = new TItem[count];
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
        char[] units = serializer.IsWriter ? text?.ToCharArray() : null;
        Count(serializer, ref units, name, bytesEach, (int)Math.Min(limitBits == 32 ? 2L * limit : limit, int.MaxValue));
        for (int i = 0; i < units.Length; i++)
        {
            Check(bytesEach == 2 || units[i] <= 0xff, name, "has a character outside Latin-1");
            units[i] = (char)Bytes(serializer, units[i], bytesEach);
        }
        if (limitBits != 16)
        {
            int size = limitBits == 8 ? Utf8.GetByteCount(units) : Utf32.GetByteCount(units) / 4;
            Check(size <= limit, name, "is over its limit");
        }
        if (serializer.IsReader) text = new string(units);
    }

    /// <summary>The format of the FixedString types.</summary>
    internal static void Utf8Text<T>(BufferSerializer<T> serializer, ref string text, string name,
        int limit = int.MaxValue, int countBytes = 4) where T : IReaderWriter
    {
        byte[] bytes = serializer.IsWriter ? Utf8.GetBytes(text ?? "") : null;
        Count(serializer, ref bytes, name, 1, limit, countBytes);
        for (int i = 0; i < bytes.Length; i++) serializer.SerializeValue(ref bytes[i]);
        if (serializer.IsReader) text = Utf8.GetString(bytes);
    }
}
