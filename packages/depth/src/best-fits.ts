import { bestFirst, centroid, cross, dot, principalAxes, thinned, unit, type Vec3 } from "@robot-control/geometry";
import { type BoxFit, fitBall, fitBox, fitCylinder, type RoundFit, type Skin } from "./fits.ts";

export interface Face {
  normal: Vec3;
  share: number;
}

export interface BestFits {
  box: BoxFit;
  cylinder: RoundFit;
  ball: RoundFit;
  /** The flat face that most points are on. */
  face: Face;
  /** The least of the three misfits. */
  least: number;
}

const bestOf = <Fit extends { misfit: number }>(fits: Fit[]): Fit => bestFirst(fits, ({ misfit }) => -misfit)[0]!;

/** The best box, cylinder and ball for a surface, however they lie. */
export function fitSolids(skin: Skin, up: Vec3): BestFits {
  const face = largestFace(skin.normals);
  const box = bestOf([fitBox(skin, up), fitBox(skin, face.normal)]);
  let cylinder = fitCylinder(skin, up);
  if (cylinder.misfit > 0.25 && box.misfit > 0.18) {
    // A cylinder that is not upright has its axis along one of the best box's, or square to its own wall.
    const tried = bestOf([principalAxes(skin.points)[0], ...box.axes].map((axis) => fitCylinder(skin, axis)));
    const second = largestFace(skin.normals.filter((normal) => dot(normal, face.normal) < 0.8));
    const others = [second.normal, unit(cross(face.normal, second.normal)), squareToWall(skin, tried.axis)];
    cylinder = bestOf([cylinder, tried, ...others.map((axis) => fitCylinder(skin, axis))]);
  }
  const ball = fitBall(skin, up);
  return { box, cylinder, ball, face, least: Math.min(box.misfit, cylinder.misfit, ball.misfit) };
}

function squareToWall({ normals }: Skin, roughAxis: Vec3): Vec3 {
  const wall = normals.filter((normal) => Math.abs(dot(normal, roughAxis)) < 0.6);
  return principalAxes(wall, [0, 0, 0])[2];
}

function largestFace(normals: Vec3[]): Face {
  const facing = (direction: Vec3): Vec3[] => normals.filter((normal) => dot(normal, direction) > 0.94);
  const normal = unit(centroid(bestFirst(thinned(normals, 12).map(facing), (group) => group.length)[0] ?? []));
  return { normal, share: facing(normal).length / (normals.length || 1) };
}
