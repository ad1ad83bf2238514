// The part of the helper class that keeps a world, on libbitflect_client. It only calls into that library.
using System;
using System.Collections.Generic;
using System.Text;

public static partial class Wire
{
    /// <summary>The values of the C++ <c>errc</c>.</summary>
    public enum Errc
    {
        None, BufferTooSmall, Truncated, TrailingData, OverLimit, OutOfRange, InvalidValue, StrayBits, NotCanonical, TooDeep,
        TooLarge, Rejected, UnknownType, OtherSchema, OutOfDate,
    }

    public struct SnapshotAck
    {
        public ushort Sequence;
        public ulong Missed;
        public uint Check;
    }

    internal static void PassCount(ref Stream stream, string name, Counting counting) => Size(ref stream, 0, name, counting);

    /// <summary>The functions of bitflect/client.h.</summary>
    internal sealed class Native : System.Runtime.InteropServices.SafeHandle
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "bitflect_client";
#endif
        private const System.Runtime.InteropServices.CallingConvention C = System.Runtime.InteropServices.CallingConvention.Cdecl;

        public const int ErrorBytes = 512, EventWords = 7, Added = 0, Changed = 1, Removed = 2, Globals = 3, Time = 4;

        public Native(System.IntPtr receiver) : base(System.IntPtr.Zero, true) => SetHandle(receiver);
        public override bool IsInvalid => handle == System.IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            bitflect_receiver_close(handle);
            return true;
        }

        [System.Runtime.InteropServices.DllImport(Library, CallingConvention = C)]
        public static extern System.IntPtr bitflect_schema_open(byte[] bytes, nint size, ref byte error);
        [System.Runtime.InteropServices.DllImport(Library, CallingConvention = C)]
        public static extern void bitflect_schema_close(System.IntPtr schema);
        [System.Runtime.InteropServices.DllImport(Library, CallingConvention = C)]
        public static extern System.IntPtr bitflect_receiver_open(System.IntPtr schema, byte[] model, nint size, ref byte error);
        [System.Runtime.InteropServices.DllImport(Library, CallingConvention = C)]
        private static extern void bitflect_receiver_close(System.IntPtr receiver);
        [System.Runtime.InteropServices.DllImport(Library, CallingConvention = C)]
        public static extern void bitflect_receiver_set_limits(Native receiver, nint maxDecodedBytes, nint maxDepth);
        [System.Runtime.InteropServices.DllImport(Library, CallingConvention = C)]
        public static extern Errc bitflect_receiver_read(Native receiver, ref byte packet, nint size, ref byte error);
        [System.Runtime.InteropServices.DllImport(Library, CallingConvention = C)]
        public static extern nint bitflect_receiver_ack(Native receiver, ref byte buffer, nint size);
        [System.Runtime.InteropServices.DllImport(Library, CallingConvention = C)]
        public static extern void bitflect_receiver_ack_values(Native receiver, ref long values);
        [System.Runtime.InteropServices.DllImport(Library, CallingConvention = C)]
        public static extern System.IntPtr bitflect_receiver_json(Native receiver);
        [System.Runtime.InteropServices.DllImport(Library, CallingConvention = C)]
        public static extern System.IntPtr bitflect_receiver_changes(Native receiver);
        [System.Runtime.InteropServices.DllImport(Library, CallingConvention = C)]
        public static extern int bitflect_receiver_time_of(Native receiver, int map, int id, out long time);
    }

    internal interface IEntityMap
    {
        void Apply(int kind, int id, ref Stream stream);
        void Announce();
    }

    /// <summary>What the receivers of all worlds share. It is for one thread at a time.</summary>
    public abstract class Receiver : System.IDisposable
    {
        internal readonly Native native;
        internal readonly System.Collections.Generic.List<IEntityMap> maps = new();
        private readonly System.IntPtr changes;
        private readonly bool isPacked, hasPackedEntries;
        private readonly byte[] error = new byte[Native.ErrorBytes];
        private readonly long[] ack = new long[3];
        private int[] events = Array.Empty<int>();
        private byte[] messages = Array.Empty<byte>();

        internal Receiver(byte[] schema, byte[] model, bool isPacked, bool hasPackedEntries)
        {
            this.isPacked = isPacked;
            this.hasPackedEntries = hasPackedEntries;
            System.IntPtr opened = Native.bitflect_schema_open(schema, schema.Length, ref error[0]);
            if (opened == System.IntPtr.Zero) throw new System.InvalidOperationException(LastError);
            native = new Native(Native.bitflect_receiver_open(opened, model, model?.Length ?? 0, ref error[0]));
            Native.bitflect_schema_close(opened);
            if (native.IsInvalid) throw new System.ArgumentException(LastError, nameof(model));
            changes = Native.bitflect_receiver_changes(native);
        }

        /// <summary>The member and the cause of the last failure.</summary>
        public string LastError => Encoding.UTF8.GetString(error, 4, Array.IndexOf(error, (byte)0, 4) - 4);

        /// <summary>
        /// Takes one whole packet, and then raises the events. After a failure the world is as it was. A late or repeated
        /// packet gives <c>OutOfDate</c>. If a handler throws, the next call starts with the events that were left.
        /// </summary>
        public Errc Read(ReadOnlySpan<byte> packet)
        {
            Announce();
            Errc code = Native.bitflect_receiver_read(native, ref System.Runtime.InteropServices.MemoryMarshal.GetReference(packet),
                packet.Length, ref error[0]);
            if (code != Errc.None) return code;
            Apply();
            System.GC.KeepAlive(native);
            Announce();
            return code;
        }

        /// <summary>Writes the acknowledgement as a message of its own. Gives its size, or 0 if it does not fit. 16 bytes are enough.</summary>
        public int WriteAck(Span<byte> buffer) =>
            (int)Native.bitflect_receiver_ack(native, ref System.Runtime.InteropServices.MemoryMarshal.GetReference(buffer), buffer.Length);

        /// <summary>Sets the C++ <c>limits</c>. A zero gives the default.</summary>
        public void SetLimits(int maxDecodedBytes = 0, int maxDepth = 0) =>
            Native.bitflect_receiver_set_limits(native, Math.Max(maxDecodedBytes, 0), Math.Max(maxDepth, 0));

        /// <summary>The world, as the tool prints it.</summary>
        public string ToJson()
        {
            string text = System.Runtime.InteropServices.Marshal.PtrToStringUTF8(Native.bitflect_receiver_json(native));
            System.GC.KeepAlive(native);
            return text;
        }

        public void Dispose() => native.Dispose();

        internal abstract void readGlobals(ref Stream stream);
        internal virtual void setTime(long bits) { }

        internal SnapshotAck ackValues()
        {
            Native.bitflect_receiver_ack_values(native, ref ack[0]);
            return unchecked(new SnapshotAck { Sequence = (ushort)ack[0], Missed = (ulong)ack[1], Check = (uint)ack[2] });
        }

        private System.IntPtr Field(int index) => System.Runtime.InteropServices.Marshal.ReadIntPtr(changes, index * System.IntPtr.Size);

        private void Apply()
        {
            int words = (int)Field(1) * Native.EventWords, size = (int)Field(3);
            if (words == 0) return;
            if (events.Length < words) events = new int[2 * words];
            if (messages.Length < size + 8) messages = new byte[2 * size + 8];
            System.Runtime.InteropServices.Marshal.Copy(Field(0), events, 0, words);
            if (size != 0) System.Runtime.InteropServices.Marshal.Copy(Field(2), messages, 0, size);

            // The library has applied the limits.
            Stream stream = Reader(messages, isPacked, long.MaxValue, int.MaxValue);
            for (int at = 0; at < words; at += Native.EventWords)
            {
                int kind = events[at], map = events[at + 1];
                stream.Bit = 8L * events[at + 3];
                stream.End = stream.Bit + 8L * events[at + 4];
                stream.IsPacked = kind == Native.Globals ? isPacked : hasPackedEntries;
                if (kind < Native.Globals) maps[map].Apply(kind, events[at + 2], ref stream);
                else if (kind == Native.Time && Native.bitflect_receiver_time_of(native, map, 0, out long time) != 0) setTime(time);
                else readGlobals(ref stream);
                if (stream.HasFailed) throw new System.InvalidOperationException("C# cannot hold the world: " + stream.Error);
            }
        }

        private void Announce()
        {
            for (int i = 0; i < maps.Count; i++) maps[i].Announce();
        }
    }

    public abstract class Receiver<TWorld> : Receiver
    {
        internal TWorld world;

        internal Receiver(byte[] schema, byte[] model, bool isPacked, bool hasPackedEntries)
            : base(schema, model, isPacked, hasPackedEntries) { }

        internal virtual void fillArrays() { }

        /// <summary>The newest world. Its dictionaries are the receiver's own. A map that is an array here is copied when it has changed.</summary>
        public ref readonly TWorld Value
        {
            get
            {
                fillArrays();
                return ref world;
            }
        }
    }

    /// <summary>Compares keys by their contents, and hashes the start of their encoding.</summary>
    private sealed class KeyComparer<TKey> : System.Collections.Generic.IEqualityComparer<TKey>
    {
        public Sender<TKey> Send;
        public Func<TKey, TKey, bool> Same;

        public bool Equals(TKey a, TKey b) => Same(a, b);

        public int GetHashCode(TKey key)
        {
            Stream stream = Writer(stackalloc byte[128], true, MaxDepth);
            Send(ref stream, ref key);
            int hash = 0;
            for (int i = 0; i < (stream.Bit + 7) / 8; i++) hash = unchecked((hash ^ stream.Output[i]) * 16777619);
            return hash;
        }
    }

    /// <summary>The entities of one map. Only the receiver should change it.</summary>
    public class EntityMap<TKey, TEntity> : System.Collections.Generic.Dictionary<TKey, TEntity>, IEntityMap
    {
        private struct Held
        {
            public TKey Key;
            public TEntity Entity;
            public long KeyBits;
        }

        private struct Untold
        {
            public int Kind, Id;
            public Held Before;
        }

        internal readonly System.Collections.Generic.Dictionary<TKey, int> ids;
        private readonly Sender<TKey> sendKey;
        private readonly Sender<TEntity> sendEntity;
        private Held[] byId = Array.Empty<Held>();
        private Untold[] untold = Array.Empty<Untold>();
        private int told, untoldCount;
        private bool isFilled;

        internal EntityMap(Receiver receiver, Sender<TKey> sendKey, Sender<TEntity> sendEntity, Func<TKey, TKey, bool> sameKey)
            : base(sameKey != null ? new KeyComparer<TKey> { Send = sendKey, Same = sameKey } : null)
        {
            ids = new System.Collections.Generic.Dictionary<TKey, int>(base.Comparer);
            this.sendKey = sendKey;
            this.sendEntity = sendEntity;
            receiver.maps.Add(this);
        }

        public event System.Action<TKey, TEntity> Added;
        /// <summary>It has the key, the entity before, and the entity now.</summary>
        public event System.Action<TKey, TEntity, TEntity> Changed;
        public event System.Action<TKey, TEntity> Removed;

        /// <summary>An entity is decoded over its own last value, so that the fields of your part of its struct stay.</summary>
        void IEntityMap.Apply(int kind, int id, ref Stream stream)
        {
            if (id >= byId.Length) Array.Resize(ref byId, 2 * id + 16);
            ref Held held = ref byId[id];
            isFilled = false;
            if (kind == Native.Changed ? Changed != null : kind == Native.Added ? Added != null : Removed != null)
            {
                if (untoldCount == untold.Length) Array.Resize(ref untold, 2 * untoldCount + 16);
                ref Untold next = ref untold[untoldCount++];
                next.Kind = kind;
                next.Id = id;
                next.Before = held;
            }
            if (kind == Native.Removed)
            {
                Remove(held.Key);
                ids.Remove(held.Key);
                held = default;
                return;
            }
            if (kind == Native.Added)
            {
                long start = stream.Bit;
                sendKey(ref stream, ref held.Key);
                held.KeyBits = stream.Bit - start;
                ids[held.Key] = id;
            }
            else
            {
                stream.Bit += held.KeyBits;
            }
            sendEntity(ref stream, ref held.Entity);
            this[held.Key] = held.Entity;
        }

        internal void fill(ref KeyValuePair<TKey, TEntity>[] entries)
        {
            if (!isFilled) entries = System.Linq.Enumerable.ToArray(this);
            isFilled = true;
        }

        void IEntityMap.Announce()
        {
            while (told < untoldCount)
            {
                ref Untold next = ref untold[told++];
                ref Held now = ref byId[next.Id];
                if (next.Kind == Native.Changed) Changed?.Invoke(now.Key, next.Before.Entity, now.Entity);
                else if (next.Kind == Native.Added) Added?.Invoke(now.Key, now.Entity);
                else Removed?.Invoke(next.Before.Key, next.Before.Entity);
            }
            if (System.Runtime.CompilerServices.RuntimeHelpers.IsReferenceOrContainsReferences<Held>()) Array.Clear(untold, 0, untoldCount);
            told = untoldCount = 0;
        }
    }

    /// <summary>The same in a world with a <c>snapshot_time</c>.</summary>
    public sealed class TimedMap<TKey, TEntity, TTime> : EntityMap<TKey, TEntity> where TTime : struct
    {
        private readonly Native native;
        private readonly int number;
        private readonly Func<long, TTime> timeFromBits;

        internal TimedMap(Receiver receiver, Sender<TKey> sendKey, Sender<TEntity> sendEntity, Func<TKey, TKey, bool> sameKey,
            Func<long, TTime> timeFromBits) : base(receiver, sendKey, sendEntity, sameKey)
        {
            native = receiver.native;
            number = receiver.maps.Count - 1;
            this.timeFromBits = timeFromBits;
        }

        /// <summary>A time at which the server had exactly the state that this client holds. Null for a key that the map lacks.</summary>
        public TTime? TimeOf(TKey key) =>
            ids.TryGetValue(key, out int id) && Native.bitflect_receiver_time_of(native, number, id, out long bits) != 0
                ? timeFromBits(bits) : (TTime?)null;
    }
}
