// Stands in for the part of Unity's Netcode for GameObjects that generated code may call. It has Unity's names and
// bytes, and none of its code.
using System;
using System.IO;
using System.Runtime.InteropServices;

namespace UnityEngine
{
    public struct Vector3 { public float x, y, z; }
}

namespace Unity.Netcode
{
    public interface IReaderWriter { }

    public interface INetworkSerializable
    {
        void NetworkSerialize<T>(BufferSerializer<T> serializer) where T : IReaderWriter;
    }

    public struct FastBufferReader
    {
        public int Length { get; internal set; }
        public int Position { get; internal set; }
    }

    public ref struct BufferSerializer<T> where T : IReaderWriter
    {
        private readonly MemoryStream stream;

        internal BufferSerializer(MemoryStream bytes, bool reads)
        {
            stream = bytes;
            IsReader = reads;
        }

        public bool IsReader { get; }
        public bool IsWriter => !IsReader;

        public FastBufferReader GetFastBufferReader()
        {
            if (IsWriter) throw new InvalidOperationException();
            return new FastBufferReader { Length = (int)stream.Length, Position = (int)stream.Position };
        }

        public void SerializeValue(ref UnityEngine.Vector3 value)
        {
            SerializeValue(ref value.x);
            SerializeValue(ref value.y);
            SerializeValue(ref value.z);
        }

        public void SerializeValue<TValue>(ref TValue value) where TValue : unmanaged, IConvertible
        {
            Span<byte> bytes = MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref value, 1));
            if (IsWriter) stream.Write(bytes);
            else if (stream.Read(bytes) != bytes.Length) throw new OverflowException();
        }
    }
}
