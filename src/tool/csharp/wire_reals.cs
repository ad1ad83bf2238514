// The part of the helper class for floats and rotations. It follows include/bitflect/core/ operation by operation, so
// that both round alike.
using System;

public static partial class Wire
{
    public struct Vector3<TNumber>
    {
        public TNumber X, Y, Z;
    }

    public struct Quaternion<TNumber>
    {
        public TNumber X, Y, Z, W;
    }

    private static ulong BitsOf(double value) => unchecked((ulong)BitConverter.DoubleToInt64Bits(value));
    private static ulong BitsOf(float value) => unchecked((uint)BitConverter.SingleToInt32Bits(value));
    private static float FloatOf(ulong bits) => BitConverter.Int32BitsToSingle(unchecked((int)bits));
    private static long Nearest(double value, double offset) => (long)(value + (offset + 0.5));

    // Each function that sends a number returns a writer's own value, or what a reader has read.

    internal static float Real(ref Stream stream, float value, string name)
    {
        ulong bits = Word(ref stream, BitsOf(value), 32, name);
        return stream.IsReader ? FloatOf(bits) : value;
    }

    internal static double Real(ref Stream stream, double value, string name)
    {
        ulong bits = Word(ref stream, BitsOf(value), 64, name);
        return stream.IsReader ? Double(bits) : value;
    }

    internal static float Half(ref Stream stream, float value, string name, bool clamps)
    {
        ulong bits = Half(ref stream, BitsOf(value), name, clamps, 23, 127);
        return stream.IsReader ? FloatOf(bits) : value;
    }

    internal static double Half(ref Stream stream, double value, string name, bool clamps)
    {
        ulong bits = Half(ref stream, BitsOf(value), name, clamps, 52, 1023);
        return stream.IsReader ? Double(bits) : value;
    }

    private static ulong Half(ref Stream stream, ulong bits, string name, bool clamps, int fractionBits, int bias)
    {
        int signShift = fractionBits == 23 ? 31 : 63;
        ulong infinity = Low(signShift) & ~Low(fractionBits), magnitude = bits & Low(signShift), code;
        if (magnitude >= infinity)
        {
            code = 0x7c00 | magnitude >> fractionBits - 10 & 0x3ff;
            if (magnitude > infinity && code == 0x7c00) code |= 0x200;
        }
        else
        {
            int exponent = (int)(magnitude >> fractionBits) - bias + 14;
            int lost = fractionBits - 10 + Math.Min(Math.Max(-exponent, 0), 13);
            ulong significand = magnitude & Low(fractionBits) | 1UL << fractionBits;
            code = ((ulong)Math.Max(exponent, 0) << 10) + (significand + Low(lost - 1) + (significand >> lost & 1) >> lost);
            Check(ref stream, stream.IsReader || clamps && !stream.OnlyChecks || code < 0x7c00, name, "is too large for a half float");
            code = Math.Min(code, 0x7bff);
        }
        code = Word(ref stream, code | bits >> signShift << 15, 16, name);
        magnitude = code & 0x7fff;
        ulong moved = magnitude << fractionBits - 10;
        double tiny = (long)magnitude / 16777216.0;
        return code >> 15 << signShift | (magnitude >= 0x7c00 ? moved | infinity
            : magnitude >= 0x400 ? moved + ((ulong)(bias - 15) << fractionBits)
            : fractionBits == 23 ? BitsOf((float)tiny) : BitsOf(tiny));
    }

    /// <summary>The values of a quantiser: equal steps on each side of the point that is nearest to zero.</summary>
    internal sealed class Grid
    {
        public readonly double Least, Most, Origin, ScaleBelow, ScaleAbove, StepBelow, StepAbove;
        public readonly long Below, Last;

        public Grid(double least, double most, long below, long above)
        {
            (Least, Most, Origin, Below, Last) = (least, most, Math.Min(Math.Max(0, least), most), below, below + above);
            var (lowLength, lowSteps) = below != 0 ? (Origin - least, below) : (most - Origin, above);
            var (highLength, highSteps) = above != 0 ? (most - Origin, above) : (lowLength, lowSteps);
            (ScaleBelow, StepBelow) = (lowSteps / lowLength, lowLength / lowSteps);
            (ScaleAbove, StepAbove) = (highSteps / highLength, highLength / highSteps);
        }

        public long CodeOf(double value)
        {
            double steps = (value - Origin) * (value < 0 ? ScaleBelow : ScaleAbove);
            if (Last <= 1L << 50) return Nearest(steps, Below);
            double rest = steps - (long)steps;
            return Below + (long)steps + (rest >= 0.5 ? 1 : rest < -0.5 ? -1 : 0);
        }

        public double ValueOf(long code) =>
            code == 0 ? Least : code == Last ? Most : (code - Below) * (code < Below ? StepBelow : StepAbove) + Origin;
    }

    internal static double Quantized(ref Stream stream, double value, string name, int bits, Grid grid, bool clamps)
    {
        if (stream.IsReader)
        {
            ulong code = Word(ref stream, 0, bits, name);
            return Check(ref stream, code <= (ulong)grid.Last, name, "is outside its range") ? grid.ValueOf((long)code) : 0;
        }
        double sent = clamps && !stream.OnlyChecks ? Math.Min(Math.Max(value, grid.Least), grid.Most) : value;
        if (Check(ref stream, sent >= grid.Least && sent <= grid.Most, name, "is outside its range"))
            Word(ref stream, (ulong)grid.CodeOf(sent), bits, name);
        return value;
    }

    internal static double Angle(ref Stream stream, double value, string name, int bits, double turn)
    {
        double codes = 1UL << bits;
        if (stream.IsReader) return Word(ref stream, 0, bits, name) * (turn / codes);
        double angle = Math.Abs(value) > 1024 ? value % turn : value;
        if (Check(ref stream, IsFinite(value), name, "is not finite"))
            Word(ref stream, (ulong)Nearest(angle * (codes / turn), 256 * codes) & Low(bits), bits, name);
        return value;
    }

    private const string NotUnit = "is not of unit length";

    private static double Squared(Span<double> parts) => parts[0] * parts[0] + parts[1] * parts[1] +
        (parts.Length == 4 ? parts[2] * parts[2] + parts[3] * parts[3] : parts[2] * parts[2]);

    private static bool IsNearOne(double squared) => squared >= 0.98 && squared <= 1.0201;
    private static long WithSignOf(long magnitude, long other) => other < 0 ? -magnitude : magnitude;

    internal static void UnitVector(ref Stream stream, ref float x, ref float y, ref float z, string name, int bits)
    {
        double a = x, b = y, c = z;
        UnitVector(ref stream, ref a, ref b, ref c, name, bits);
        if (stream.IsReader) (x, y, z) = ((float)a, (float)b, (float)c);
    }

    internal static void UnitVector(ref Stream stream, ref double x, ref double y, ref double z, string name, int bits)
    {
        long reach = (long)Low(bits - 1), u, v;
        if (stream.IsReader)
        {
            ulong code = Word(ref stream, 0, 2 * bits, name);
            (u, v) = ((long)(code & Low(bits)) - reach, (long)(code >> bits) - reach);
            Check(ref stream, u <= reach && v <= reach, name, NotUnit);
            long w = reach - Math.Abs(u) - Math.Abs(v), fold = Math.Min(w, 0);
            (x, y, z) = (u + WithSignOf(fold, u), v + WithSignOf(fold, v), w);
            double length = Math.Sqrt(Squared(stackalloc[] { x, y, z }));
            (x, y, z) = (x / length, y / length, z / length);
            return;
        }
        if (!Check(ref stream, IsNearOne(Squared(stackalloc[] { x, y, z })), name, NotUnit)) return;
        double scale = reach / (Math.Abs(x) + Math.Abs(y) + Math.Abs(z));
        u = Math.Min(Math.Max(Nearest(x * scale, 2 * reach) - 2 * reach, -reach), reach);
        v = Math.Min(Math.Max(Nearest(y * scale, 2 * reach) - 2 * reach, -reach), reach);
        if (z < 0) (u, v) = (WithSignOf(reach - Math.Abs(v), u), WithSignOf(reach - Math.Abs(u), v));
        if (Math.Abs(u) == reach) v = Math.Abs(v);
        if (Math.Abs(v) == reach) u = Math.Abs(u);
        Word(ref stream, (ulong)(u + reach) | (ulong)(v + reach) << bits, 2 * bits, name);
    }

    internal static void Rotation(ref Stream stream, ref float a, ref float b, ref float c, ref float d, string name, int bits)
    {
        double e = a, f = b, g = c, h = d;
        Rotation(ref stream, ref e, ref f, ref g, ref h, name, bits, isSingle: true);
        if (stream.IsReader) (a, b, c, d) = ((float)e, (float)f, (float)g, (float)h);
    }

    internal static void Rotation(ref Stream stream, ref double a, ref double b, ref double c, ref double d, string name,
        int bits, bool isSingle = false)
    {
        var coder = new SmallestThree(bits, isSingle);
        Span<double> parts = stackalloc[] { a, b, c, d };
        if (stream.IsReader)
        {
            Check(ref stream, coder.ValueOf(Word(ref stream, 0, 2 + 3 * bits, name), parts), name, NotUnit);
            (a, b, c, d) = (parts[0], parts[1], parts[2], parts[3]);
        }
        else if (Check(ref stream, IsNearOne(Squared(parts)), name, NotUnit))
        {
            Word(ref stream, coder.CodeOf(parts), 2 + 3 * bits, name);
        }
    }

    /// <summary>A quaternion as the place of its largest component, and the other three.</summary>
    private readonly struct SmallestThree
    {
        private readonly int bits;
        private readonly bool isSingle;
        private readonly long reach;
        private readonly double scale, leastLead;

        public SmallestThree(int width, bool single)
        {
            (bits, isSingle, reach) = (width, single, (long)Low(width - 1));
            scale = reach * 1.4142135623730951;
            leastLead = (bits >= 7 ? 1.5 : 4) / reach;
        }

        private static int Other(int place, int k) => k >= place ? k + 1 : k;

        public bool ValueOf(ulong code, Span<double> parts)
        {
            int place = (int)(code & 3);
            long squares = 0, largest = 0;
            for (int k = 0; k < 3; k++)
            {
                long part = (long)(code >> 2 + k * bits & Low(bits)) - reach;
                (squares, largest) = (squares + part * part, Math.Max(largest, part));
                parts[Other(place, k)] = part * (1 / scale);
                if (isSingle) parts[Other(place, k)] = (float)parts[Other(place, k)];
            }
            parts[place] = Math.Sqrt(1 - Math.Min(squares, 2 * reach * reach - 1) * (1.0 / (2 * reach * reach)));
            if (isSingle) parts[place] = (float)parts[place];
            return squares < 2 * reach * reach && largest <= reach;
        }

        public ulong CodeOf(Span<double> parts)
        {
            ulong largest = 0, second = 0;
            for (int i = 0; i < 4; i++)
            {
                ulong key = BitsOf(parts[i]) & Low(63) - 3 | (uint)(3 - i);
                (largest, second) = (Math.Max(largest, key), Math.Max(second, Math.Min(largest, key)));
            }
            bool isClear = Double(largest) - Double(second) > leastLead;
            double squared = Squared(parts);
            ulong tolerance = 1UL << 44 - bits;
            bool isUnit = unchecked(BitsOf(squared) - (BitsOf(1.0) - tolerance)) < 2 * tolerance;
            ulong code = Without(parts, (int)(~largest & 3), isUnit && isClear ? scale : scale / Math.Sqrt(squared));
            if (isClear) return code;
            // Near a tie, a value takes the code that its decoded value will keep.
            Span<double> stored = stackalloc double[4];
            ValueOf(code, stored);
            return Exact(parts) ?? Exact(stored) ?? code;
        }

        private ulong Without(Span<double> parts, int place, double factor)
        {
            ulong code = (ulong)place;
            for (int k = 0; k < 3; k++)
                code |= (ulong)Nearest(parts[Other(place, k)] * (parts[place] < 0 ? -factor : factor), reach) << 2 + k * bits;
            return code;
        }

        /// <summary>A code that decodes to exactly these parts.</summary>
        private ulong? Exact(Span<double> parts)
        {
            int largest = 0;
            for (int i = 1; i < 4; i++) largest = parts[i] > parts[largest] ? i : largest;
            Span<double> stored = stackalloc double[4];
            for (int i = 0; i < 4; i++)
            {
                int place = (largest + i) % 4;
                bool fits = parts[place] > 0.25 && parts[largest] - parts[place] <= 2 * leastLead;
                for (int k = 0; k < 3; k++) fits &= Math.Abs(parts[Other(place, k)]) * scale < reach + 0.25;
                if (!fits) continue;
                ulong code = Without(parts, place, scale);
                ValueOf(code, stored);
                for (int k = 0; k < 4; k++) fits &= stored[k] == parts[k];
                if (fits) return code;
            }
            return null;
        }
    }
}
