import { type DescFile, type DescService, toBinary } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import type { Server } from "@grpc/grpc-js";
import { ReflectionService } from "@grpc/reflection";

function withImports(file: DescFile): DescFile[] {
  return [...file.dependencies.flatMap(withImports), file];
}

/** Lets tools such as grpcurl call the service without its .proto files. */
export function addReflection(server: Server, service: DescService): void {
  const fileDescriptorProtos = [...new Set(withImports(service.file))].map((file) =>
    Buffer.from(toBinary(FileDescriptorProtoSchema, file.proto)),
  );
  // The library expects proto-loader's output, of which it reads only the file descriptors.
  const definition = { format: "Protocol Buffer 3 EnumDescriptorProto" as const, type: {}, fileDescriptorProtos };
  new ReflectionService({ [service.typeName]: definition }).addToServer(server);
}
