# The targets are `robot`, with ROS 2, and `vision-cpu` and `vision-cuda`, without. The context is the repository's root.
ARG ROS_DISTRO=humble
ARG ROS_BUILD_IMAGE=docker.io/library/ros:${ROS_DISTRO}-ros-base
ARG ROS_IMAGE=docker.io/library/ros:${ROS_DISTRO}-ros-core
ARG NODE_IMAGE=docker.io/library/node:24-bookworm-slim
ARG CUDA_IMAGE=docker.io/nvidia/cuda:13.0.1-cudnn-runtime-ubuntu24.04

FROM ${NODE_IMAGE} AS node

FROM node AS build
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts --no-audit --no-fund && TURBO_TELEMETRY_DISABLED=1 npm run build \
    && node --import tsx scripts/assemble-package.ts --standalone && rm -rf node_modules .turbo ~/.npm


FROM node AS vision-cpu
COPY --from=build /source/dist /opt/robot-control
COPY deploy/image/robot_control deploy/image/health-probe /usr/local/bin/
RUN install -d -o 1000 -g 1000 /var/lib/robot-control
ENV HOME=/var/lib/robot-control ROBOT_CONTROL_STATE_DIR=/var/lib/robot-control
USER 1000:1000
HEALTHCHECK --interval=30s --start-period=30s CMD ["health-probe", "127.0.0.1:8052"]
ENTRYPOINT ["robot_control"]
CMD ["serve", "vision"]


# It depends on little of the source, so that most upgrades reuse it.
FROM ${ROS_BUILD_IMAGE} AS ros-build
COPY --from=node /usr/local /opt/node
ENV PATH=/opt/node/bin:$PATH npm_config_nodedir=/opt/node
COPY deploy/ros /source/ros
COPY packages/ros/package.json /source/package.json
COPY deploy/image/build-ros /source/
RUN /source/build-ros

FROM ${ROS_IMAGE} AS robot
RUN apt-get update -qq && apt-get install -qq --yes --no-install-recommends espeak-ng >/dev/null \
    && rm -r /var/lib/apt/lists/* && install -d -o 1000 -g 1000 /var/lib/robot-control
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=ros-build /opt/robot-control /opt/robot-control
COPY --from=build /source/dist /opt/robot-control
COPY deploy/image/robot_control deploy/image/health-probe /usr/local/bin/
COPY deploy/image/fastdds.xml /opt/robot-control/
ENV HOME=/var/lib/robot-control ROBOT_CONTROL_STATE_DIR=/var/lib/robot-control ROS_LOG_DIR=/tmp \
    FASTRTPS_DEFAULT_PROFILES_FILE=/opt/robot-control/fastdds.xml
USER 1000:1000
HEALTHCHECK --interval=30s --start-period=30s CMD health-probe "http://127.0.0.1:${ROBOT_CONTROL_MCP_PORT:-8000}/readyz"
ENTRYPOINT ["robot_control"]
CMD ["up"]


# For x86-64 only, as ONNX Runtime has no CUDA build for Node on arm64.
FROM build AS cuda-build
RUN apt-get update -qq && apt-get install -qq --yes --no-install-recommends python3-pip unzip >/dev/null \
    && scripts/install-cuda dist/node_modules

FROM ${CUDA_IMAGE} AS vision-cuda
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=cuda-build /source/dist /opt/robot-control
COPY deploy/image/robot_control deploy/image/health-probe /usr/local/bin/
RUN install -d -o 1000 -g 1000 /var/lib/robot-control
ENV HOME=/var/lib/robot-control ROBOT_CONTROL_STATE_DIR=/var/lib/robot-control
USER 1000:1000
HEALTHCHECK --interval=30s --start-period=30s CMD ["health-probe", "127.0.0.1:8052"]
ENTRYPOINT ["robot_control"]
CMD ["serve", "vision"]
