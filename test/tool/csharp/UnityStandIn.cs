// Stands in for the part of Unity's Netcode for GameObjects that generated code may call. It has Unity's names and
// bytes, and none of its code. Unity's overloads for numbers and enums are generic over `unmanaged`, which mcs lacks.
using System;
using System.IO;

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

        public void SerializeValue<TValue>(ref TValue value) where TValue : struct, IConvertible
        {
            Type type = typeof(TValue).IsEnum ? Enum.GetUnderlyingType(typeof(TValue)) : typeof(TValue);
            Array one = Array.CreateInstance(type, 1);
            var bytes = new byte[Buffer.ByteLength(one)];
            if (IsWriter)
            {
                one.SetValue(Convert.ChangeType(value, type), 0);
                Buffer.BlockCopy(one, 0, bytes, 0, bytes.Length);
                stream.Write(bytes, 0, bytes.Length);
                return;
            }
            if (stream.Read(bytes, 0, bytes.Length) != bytes.Length) throw new OverflowException();
            Buffer.BlockCopy(bytes, 0, one, 0, bytes.Length);
            value = (TValue)one.GetValue(0);
        }
    }
}
