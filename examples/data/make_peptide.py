"""Writes lesson 6's default receptor: python make_peptide.py > peptide.pdbqt (needs `pip install rdkit`)."""

from rdkit import Chem
from rdkit.Chem import AllChem, rdMolTransforms

SEQUENCE = "EEAAAAKK"
PHI, PSI, OMEGA = -57.0, -47.0, 180.0  # an alpha helix

molecule = Chem.MolFromSequence(SEQUENCE)
for pattern, charge in [("[OX2H]C=O", -1), ("[NX3H2][CX4]", +1)]:  # the ions of pH 7
    for match in molecule.GetSubstructMatches(Chem.MolFromSmarts(pattern)):
        molecule.GetAtomWithIdx(match[0]).SetFormalCharge(charge)
Chem.SanitizeMol(molecule)
molecule = Chem.AddHs(molecule)
AllChem.EmbedMolecule(molecule, randomSeed=6, useRandomCoords=True)
shape = molecule.GetConformer()

index = {}
for atom in molecule.GetAtoms():
    if info := atom.GetPDBResidueInfo():
        index[info.GetResidueNumber(), info.GetName().strip()] = atom.GetIdx()

# Set the torsions, then relax everything else with MMFF94 in a water-like dielectric.
torsions = []
for i in range(1, len(SEQUENCE) + 1):
    for atoms, angle in [
        ([(i - 1, "C"), (i, "N"), (i, "CA"), (i, "C")], PHI),
        ([(i, "N"), (i, "CA"), (i, "C"), (i + 1, "N")], PSI),
        ([(i, "CA"), (i, "C"), (i + 1, "N"), (i + 1, "CA")], OMEGA),
        ([(i, "N"), (i, "CA"), (i, "CB"), (i, "CG")], -65.0),
        ([(i, "CA"), (i, "CB"), (i, "CG"), (i, "CD")], 180.0),
        ([(i, "CB"), (i, "CG"), (i, "CD"), (i, "CE")], 180.0),
        ([(i, "CG"), (i, "CD"), (i, "CE"), (i, "NZ")], 180.0),
    ]:
        if all(key in index for key in atoms):
            torsions.append(([index[key] for key in atoms], angle))
for atoms, angle in torsions:
    rdMolTransforms.SetDihedralDeg(shape, *atoms, angle)
properties = AllChem.MMFFGetMoleculeProperties(molecule)
properties.SetMMFFDielectricConstant(80.0)
field = AllChem.MMFFGetMoleculeForceField(molecule, properties)
for atoms, angle in torsions:
    if angle != 180.0:
        field.MMFFAddTorsionConstraint(*atoms, False, angle - 3, angle + 3, 10.0)
assert field.Minimize(maxIts=20000) == 0
rdMolTransforms.CanonicalizeConformer(shape, ignoreHs=True)  # the long axis becomes x
AllChem.ComputeGasteigerCharges(molecule)

print(f"REMARK  The peptide {SEQUENCE} as an alpha helix: a model, not a measured structure.")
print("REMARK  Made by make_peptide.py with RDKit: MMFF94 geometry, Gasteiger charges.")
serial = 0
for atom in molecule.GetAtoms():
    if not (info := atom.GetPDBResidueInfo()):
        continue
    name, element = info.GetName().strip(), atom.GetSymbol()
    hydrogens = [other for other in atom.GetNeighbors() if other.GetSymbol() == "H"]
    if element == "C":  # AutoDock folds a carbon's hydrogens into it
        records = [(name, atom, [atom, *hydrogens], "C")]
    else:
        records = [(name, atom, [atom], {"N": "N", "O": "OA"}[element])]
        for number, hydrogen in enumerate(hydrogens, 1):
            suffix = number if len(hydrogens) > 1 else ""
            records.append((f"H{name[1:]}{suffix}", hydrogen, [hydrogen], "HD"))
    for name, placed, charged, kind in records:
        serial += 1
        x, y, z = shape.GetAtomPosition(placed.GetIdx())
        charge = sum(each.GetDoubleProp("_GasteigerCharge") for each in charged)
        print(
            f"ATOM  {serial:5}  {name:<3} {info.GetResidueName()} A{info.GetResidueNumber():4}    "
            f"{x:8.3f}{y:8.3f}{z:8.3f}  1.00  0.00    {charge:6.3f} {kind:<2}"
        )
print("END")
