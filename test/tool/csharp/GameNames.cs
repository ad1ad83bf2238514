// A game's own names, which are also those of libraries. The generated code must compile beside them.
namespace Game.Math { public struct Fixed { } }
namespace Game.System { public struct Clock { } }
namespace Game.Unity { public struct Glue { } }

namespace Game
{
    public static class Convert { }
    public struct Span<T> { }
    public struct Vector3 { }
    public class Wire { }
    public class FlagsAttribute { }
}

namespace Game.@internal
{
    public class Encoding { }
    public struct Vector3 { }
    public class Wire { }
}

public static class Array { }
public static class BitConverter { }
public static class Math { }
public class Wire { }
