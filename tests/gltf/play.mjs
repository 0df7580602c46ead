// Validates a .glb, plays it in three.js, and prints what it finds as JSON.
// Usage: node play.mjs FILE TIME...
// If there is a VAT description beside the file, its textures are used. See docs/guide/export.md.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import validator from "gltf-validator";
import { PNG } from "pngjs";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [path, ...times] = process.argv.slice(2);
const bytes = new Uint8Array(readFileSync(path));

function readVat() {
  const jsonPath = path.replace(/glb$/, "json");
  if (!existsSync(jsonPath)) {
    return null;
  }
  const vat = JSON.parse(readFileSync(jsonPath));
  for (const name of ["positions", "normals"]) {
    vat[name] = PNG.sync.read(readFileSync(join(dirname(path), vat[name])), { skipRescale: true });
  }
  return vat;
}

function vatVertex(vat, mesh, index, time) {
  const frame = Math.round((time / vat.duration) * (vat.frame_count - 1));
  const uv = mesh.geometry.attributes.uv1;
  const x = Math.floor(uv.getX(index) * vat.width);
  const y = Math.floor(uv.getY(index) * vat.height) + frame * vat.rows_per_frame;
  const read = (image, axis) => image.data[4 * (y * image.width + x) + axis] / 65535;
  const { min, max } = vat.bounds;
  return [
    ...[0, 1, 2].map((axis) => min[axis] + read(vat.positions, axis) * (max[axis] - min[axis])),
    ...[0, 1, 2].map((axis) => 2 * read(vat.normals, axis) - 1),
  ];
}

function morphedVertex(mesh, index) {
  const position = mesh.getVertexPosition(index, new THREE.Vector3());
  const normal = new THREE.Vector3().fromBufferAttribute(mesh.geometry.attributes.normal, index);
  mesh.geometry.morphAttributes.normal?.forEach((target, k) => {
    const delta = new THREE.Vector3().fromBufferAttribute(target, index);
    normal.addScaledVector(delta, mesh.morphTargetInfluences[k]);
  });
  normal.applyNormalMatrix(new THREE.Matrix3().getNormalMatrix(mesh.matrixWorld));
  return [...position.applyMatrix4(mesh.matrixWorld), ...normal];
}

// Node cannot decode images as a browser does.
const loader = new GLTFLoader().register(() => ({
  name: "blank textures",
  loadTexture: async () => new THREE.Texture(),
}));
const gltf = await loader.parseAsync(bytes.buffer, "");
const mixer = new THREE.AnimationMixer(gltf.scene);
const vat = readVat();

function play(time) {
  for (const clip of gltf.animations) {
    const action = mixer.clipAction(clip).reset().setLoop(THREE.LoopOnce).play();
    action.clampWhenFinished = true;
  }
  mixer.setTime(time);
  gltf.scene.updateMatrixWorld();
  return gltf.scene.children.map((mesh) => ({
    ...mesh.userData,
    vertices: Array.from({ length: mesh.geometry.attributes.position.count }, (_, index) =>
      mesh.userData.vat ? vatVertex(vat, mesh, index, time) : morphedVertex(mesh, index),
    ),
  }));
}

// glTF lets a mesh with a normal map leave its tangents to the engine, and morphed ones must.
const ignoredIssues = ["MESH_PRIMITIVE_GENERATED_TANGENT_SPACE"];
const { issues } = await validator.validateBytes(bytes, { ignoredIssues });
const images = (gltf.parser.json.images ?? []).map(async (image) => {
  const view = await gltf.parser.getDependency("bufferView", image.bufferView);
  return [...PNG.sync.read(Buffer.from(view)).data.subarray(0, 16)];
});
const attributes = gltf.scene.children[0].geometry.attributes;
console.log(
  JSON.stringify({
    issues: issues.messages.filter((message) => message.severity < 2),
    document: gltf.parser.json,
    images: await Promise.all(images),
    uvs: [...attributes.uv.array],
    colors: [...(attributes.color?.array ?? [])],
    frames: times.map((time) => play(Number(time))),
  }),
);
