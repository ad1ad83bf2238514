// The part of the helper class for each_as_delta. An element's own sender makes and checks its whole encoding, and this
// code works out the changes between such encodings. Like a sender, each method both writes and reads.
// An element without a container has each place once, so its masks and moves have no history.
using System;

public static partial class Wire
{
    internal enum Change { Whole, Varint, Flip, Move, Optional, Choice, Members }

    /// <summary>How a value travels. It names others by their places in its table, in which the element is first.</summary>
    internal sealed class Layout
    {
        public Change Kind { get; set; }
        public int Bits { get; set; }
        /// <summary>A move has bits that stay, and then fields.</summary>
        public int Head { get; set; }
        public int Fields { get; set; }
        public int[] Parts { get; set; }
        public int FlagCount { get; set; }
        public int[] UnknownFlags { get; set; } = new int[0];
        /// <summary>The members that have a bit in the mask.</summary>
        public int[] Masked { get; set; } = new int[0];
        /// <summary>It counts as changed every time.</summary>
        public bool Resends { get; set; }
        public MemberLayout[] Members { get; set; }
        public StepLayout[] Steps { get; set; }
    }

    internal class Conditional
    {
        /// <summary>For each condition, twice its flag, and one more if that must be set.</summary>
        public int[] When { get; set; } = new int[0];
        public int Flag { get; set; } = -1;

        public bool IsAllowed(bool[] flags)
        {
            foreach (int code in When)
            {
                if (flags[code / 2] != (code % 2 != 0)) return false;
            }
            return true;
        }
    }

    internal sealed class MemberLayout : Conditional
    {
        /// <summary>The layout of its payload, or -1 for a bool.</summary>
        public int Value { get; set; }
        /// <summary>What its <c>same_as</c> names.</summary>
        public int Source { get; set; } = -1;
        public bool ShowsFlag { get; set; }
        public bool IsUnknown { get; set; }
        public bool Echoes { get; set; }

        public bool Travels(bool[] flags) => IsAllowed(flags) && (Flag < 0 || flags[Flag]);
    }

    /// <summary>The payload of a member, or else some flags.</summary>
    internal sealed class StepLayout : Conditional
    {
        public int Member { get; set; } = -1;
        public int Bits { get; set; }
        public int FlagCount { get; set; }
        public ulong Inverted { get; set; }
    }

    /// <summary>A value as its codes. A payload that does not travel is null.</summary>
    private sealed class Coded
    {
        public ulong Code;
        public Coded Held;
        public bool[] Flags;
        public Coded[] Payloads;
    }

    internal static void Deltas<TItem>(ref Stream stream, ref TItem[] items, string name, Counting counting, Sender<TItem> send,
        Layout[] layouts)
    {
        Count(ref stream, ref items, name, counting);
        var coder = new DeltaCoder { Layouts = layouts, Name = name };
        Coded previous = null;
        for (int i = 0; i < items.Length && !stream.HasFailed; i++)
        {
            Coded next = stream.IsWriter ? coder.CodesOf(ref stream, items[i], send) : null;
            if (stream.HasFailed) break;
            if (i != 0 && !coder.Bit(ref stream, stream.IsWriter && !coder.IsUnchanged(0, previous, next)))
                next = previous;
            else if (i == 0 || coder.Bit(ref stream, stream.IsWriter && !coder.IsChangeShorter(previous, next)))
                send(ref stream, ref items[i]);
            else
                next = coder.SendChange(ref stream, 0, previous, next);
            if (stream.IsReader && !stream.HasFailed)
            {
                // An element that travelled whole has been read already.
                if (next != null) coder.Decode(ref stream, next, send, ref items[i]);
                // The writer compares with what the element encodes to, which another spelling of it may not be.
                if (!stream.HasFailed) next = coder.CodesOf(ref stream, items[i], send);
            }
            previous = next;
        }
    }

    private sealed class DeltaCoder
    {
        public Layout[] Layouts;
        public string Name;
        private byte[] room = new byte[64];

        public bool Bit(ref Stream stream, bool value) => Word(ref stream, value ? 1UL : 0UL, 1, Name) != 0;

        public Coded CodesOf<TItem>(ref Stream stream, TItem item, Sender<TItem> send)
        {
            for (; ; room = new byte[4 * room.Length])
            {
                Stream writer = Writer(room, true, stream.DepthLeft);
                send(ref writer, ref item);
                if (writer.Error.Cause == "does not fit the buffer") continue;
                if (!Check(ref stream, !writer.HasFailed, writer.Error.Member, writer.Error.Cause)) return null;
                Stream reader = Reader(room, true, Automatic, stream.DepthLeft);
                return Whole(ref reader, 0, null);
            }
        }

        public void Decode<TItem>(ref Stream stream, Coded codes, Sender<TItem> send, ref TItem item)
        {
            Stream size = Checker();
            size.DepthLeft = int.MaxValue;
            Whole(ref size, 0, codes);
            if (size.Bit / 8 >= room.Length) room = new byte[size.Bit / 4];
            Stream writer = Writer(room, true, int.MaxValue);
            Whole(ref writer, 0, codes);
            Stream reader = Reader(room, true, stream.MemoryLeft, stream.DepthLeft);
            send(ref reader, ref item);
            stream.MemoryLeft = reader.MemoryLeft;
            Check(ref stream, !reader.HasFailed, reader.Error.Member, reader.Error.Cause);
        }

        public bool IsChangeShorter(Coded before, Coded after)
        {
            Stream change = Checker(), whole = Checker();
            SendChange(ref change, 0, before, after);
            Whole(ref whole, 0, after);
            return !change.HasFailed && change.Bit < whole.Bit;
        }

        public bool IsUnchanged(int place, Coded before, Coded after)
        {
            Layout layout = Layouts[place];
            if (before.Code != after.Code || layout.Resends) return false;
            if (before.Held != null) return IsUnchanged(HeldPlace(layout, before), before.Held, after.Held);
            for (int i = 0; layout.Kind == Change.Members && i < layout.Members.Length; i++)
            {
                MemberLayout member = layout.Members[i];
                if (member.Travels(before.Flags) != member.Travels(after.Flags)) return false;
                if (before.Payloads[i] == null) continue;
                if (!IsUnchanged(member.Value, before.Payloads[i], after.Payloads[i])) return false;
                // C++ would take it for absent, as with a NaN that is sent although its source has the same one.
                Coded source = member.Source >= 0 ? before.Payloads[member.Source] : null;
                if (source != null && source.Payloads == null && source.Held == null && before.Payloads[i].Held == null &&
                    source.Code == before.Payloads[i].Code) return false;
            }
            return true;
        }

        private static int HeldPlace(Layout layout, Coded value) => layout.Parts[layout.Kind == Change.Choice ? value.Code : 0];

        /// <summary>A reader passes null. It gets what travelled, which after a failure is not to be used.</summary>
        private Coded Whole(ref Stream stream, int place, Coded value)
        {
            Layout layout = Layouts[place];
            if (layout.Kind == Change.Members) return WholeStruct(ref stream, layout, value);
            value ??= new Coded();
            if (layout.Kind == Change.Varint) value.Code = Varint(ref stream, value.Code, layout.Bits, Name);
            else value.Code = Word(ref stream, value.Code, layout.Kind == Change.Optional ? 1 : layout.Bits, Name);
            bool holds = layout.Kind == Change.Choice
                ? Check(ref stream, value.Code < (ulong)layout.Parts.Length, Name, "is outside its range")
                : layout.Kind == Change.Optional && value.Code != 0;
            if (holds) value.Held = Whole(ref stream, HeldPlace(layout, value), value.Held);
            return value;
        }

        private Coded WholeStruct(ref Stream stream, Layout layout, Coded value)
        {
            value ??= new Coded { Flags = new bool[layout.FlagCount], Payloads = new Coded[layout.Members.Length] };
            if (!Enter(ref stream, Name)) return value;
            foreach (StepLayout step in layout.Steps)
            {
                MemberLayout member = step.Member >= 0 ? layout.Members[step.Member] : null;
                if (stream.HasFailed || !(member?.Travels(value.Flags) ?? step.IsAllowed(value.Flags))) continue;
                if (member == null) SendFlags(ref stream, step, value.Flags);
                else if (member.Value >= 0) value.Payloads[step.Member] = Whole(ref stream, member.Value, value.Payloads[step.Member]);
                else if (member.Echoes) Check(ref stream, Bit(ref stream, true), Name, "is true, but its echo is not");
            }
            stream.DepthLeft++;
            return value;
        }

        private void SendFlags(ref Stream stream, StepLayout step, bool[] flags)
        {
            ulong word = 0;
            for (int k = 0; k < step.FlagCount; k++) word |= (flags[step.Flag + k] ? 1UL : 0UL) << k;
            word = Word(ref stream, word ^ step.Inverted, step.Bits, Name) ^ step.Inverted;
            Check(ref stream, word <= Low(step.FlagCount), Name, "has an unknown flag set");
            for (int k = 0; k < step.FlagCount; k++) flags[step.Flag + k] = (word >> k & 1) != 0;
        }

        /// <summary>A reader passes null for <c>after</c>, as for <c>Whole</c>.</summary>
        public Coded SendChange(ref Stream stream, int place, Coded before, Coded after)
        {
            Layout layout = Layouts[place];
            switch (layout.Kind)
            {
                case Change.Flip:
                    return new Coded { Code = before.Code ^ 1 };
                case Change.Move:
                    bool hasNewHead = after != null && ((before.Code ^ after.Code) & Low(layout.Head)) != 0;
                    if (layout.Head != 0 && Bit(ref stream, hasNewHead)) return Whole(ref stream, place, after);
                    return new Coded { Code = Move(ref stream, layout, before.Code, after?.Code ?? 0) };
                case Change.Optional:
                    if (before.Held == null) return new Coded { Code = 1, Held = Whole(ref stream, layout.Parts[0], after?.Held) };
                    if (!Bit(ref stream, after?.Held != null)) return new Coded();
                    return new Coded { Code = 1, Held = SendChange(ref stream, layout.Parts[0], before.Held, after?.Held) };
                case Change.Choice:
                    if (Bit(ref stream, after?.Code != before.Code)) return Whole(ref stream, place, after);
                    Coded held = SendChange(ref stream, HeldPlace(layout, before), before.Held, after?.Held);
                    return new Coded { Code = before.Code, Held = held };
                case Change.Members:
                    if (!Enter(ref stream, Name)) return before;
                    Coded result = StructChange(ref stream, layout, before, after);
                    stream.DepthLeft++;
                    return result;
                default:
                    return Whole(ref stream, place, after);
            }
        }

        private ulong Move(ref Stream stream, Layout layout, ulong before, ulong after)
        {
            int bits = (layout.Bits - layout.Head) / layout.Fields, order = bits / 3;
            ulong code = before & Low(layout.Head), least = layout.Fields == 1 ? 1UL : 0UL;
            for (int shift = layout.Head; shift < layout.Bits; shift += bits)
            {
                ulong field = after >> shift & Low(bits);
                long step = unchecked((long)(field - (before >> shift)) << 64 - bits >> 64 - bits);
                ulong distance = unchecked((ulong)(step << 1 ^ step >> 63) - least);
                int row = 0;
                while (row < 3 && !Bit(ref stream, distance < Low(row + 1) << order)) row++;
                if (row == 3)
                {
                    field = Word(ref stream, field, bits, Name);
                }
                else
                {
                    ulong first = Low(row) << order;
                    distance = least + first + Word(ref stream, unchecked(distance - first), order + row, Name);
                    field = unchecked((before >> shift) + (distance >> 1 ^ 0 - (distance & 1))) & Low(bits);
                }
                code |= field << shift;
            }
            return code;
        }

        private Coded StructChange(ref Stream stream, Layout layout, Coded before, Coded after)
        {
            var flags = (bool[])before.Flags.Clone();
            var changed = new bool[layout.Members.Length];
            bool hasMask = false;
            for (int i = 0; after != null && i < changed.Length; i++)
                hasMask |= changed[i] = IsMemberChanged(layout.Members[i], i, before, after);
            foreach (int flag in layout.UnknownFlags) flags[flag] = Bit(ref stream, after != null && after.Flags[flag]);
            if (layout.UnknownFlags.Length == 0 || Bit(ref stream, hasMask))
            {
                foreach (int i in layout.Masked) changed[i] = Bit(ref stream, changed[i]);
            }
            for (int i = 0; i < changed.Length; i++)
            {
                MemberLayout member = layout.Members[i];
                if (!changed[i] || !member.ShowsFlag) continue;
                flags[member.Flag] = !flags[member.Flag] || member.Value >= 0 && Bit(ref stream, after?.Payloads[i] != null);
            }
            var result = new Coded { Flags = flags, Payloads = new Coded[changed.Length] };
            for (int i = 0; i < changed.Length && !stream.HasFailed; i++)
            {
                MemberLayout member = layout.Members[i];
                if (member.Value < 0 || !member.Travels(flags)) continue;
                Coded old = before.Payloads[i];
                bool hasBaseline = !changed[i] || (member.IsUnknown ? Bit(ref stream, old != null) : old != null);
                if (!Check(ref stream, !hasBaseline || old != null, Name, "needs a value that the element before lacks")) break;
                if (!changed[i]) result.Payloads[i] = old;
                else if (!hasBaseline) result.Payloads[i] = Whole(ref stream, member.Value, after?.Payloads[i]);
                else result.Payloads[i] = SendChange(ref stream, member.Value, old, after?.Payloads[i]);
            }
            return result;
        }

        private bool IsMemberChanged(MemberLayout member, int index, Coded before, Coded after)
        {
            if (member.ShowsFlag && before.Flags[member.Flag] != after.Flags[member.Flag]) return true;
            Coded old = before.Payloads[index], next = after.Payloads[index];
            return next != null && (old == null || !IsUnchanged(member.Value, old, next));
        }
    }
}
