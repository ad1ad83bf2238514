// The build rules of bitflect's module.
using System.IO;
using UnrealBuildTool;

public class Bitflect : ModuleRules
{
    public Bitflect(ReadOnlyTargetRules Target) : base(Target)
    {
        CppStandard = CppStandardVersion.Cpp20;
        PCHUsage = PCHUsageMode.NoPCHs;
        PrivateDependencyModuleNames.Add("Core");
        PublicIncludePaths.Add(Path.Combine(ModuleDirectory, "Public"));
        PublicSystemIncludePaths.Add(Path.Combine(PluginDirectory, "ThirdParty"));

        // The editor loads each module as a shared library.
        if (Target.LinkType != TargetLinkType.Monolithic)
        {
            PublicDefinitions.Add("BITFLECT_SHARED=1");
            PrivateDefinitions.Add("BITFLECT_BUILDING=1");
        }
    }
}
