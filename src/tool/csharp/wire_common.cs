// The part of the helper class that both dialects have. Each generated file gets the lines inside the class.
using System;

public static partial class Wire
{
    /// <summary>Holds a value that may be absent, where C# allows no <c>T?</c>.</summary>
    public sealed class Box<TValue>
    {
        public TValue Value;
    }

    /// <summary>What a predicate gives that nobody has written. Only encoding needs one.</summary>
    internal struct Unwritten
    {
    }

    private const string NeedsPredicate = "has a C++ predicate, so it needs a ShouldSend method to be encoded";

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
}
